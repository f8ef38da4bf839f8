package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compiles kernels to an image that {@code hipModuleLoadData} or {@code cuModuleLoadData} takes.
 *
 * <pre>{@code
 * KernelCompiler.find()
 *     .compile(CompileRequest.of(Path.of("kernels.hip"), Mode.COVERAGE, "gfx942"), output);
 * }</pre>
 */
public final class KernelCompiler {
  private final @Nullable Clang named;
  private final Consumer<String> diagnostics;
  private final Consumer<List<String>> commands;
  private final FinalIr.@Nullable Listener finalIr;

  private KernelCompiler(
      @Nullable Clang named,
      Consumer<String> diagnostics,
      Consumer<List<String>> commands,
      FinalIr.@Nullable Listener finalIr) {
    this.named = named;
    this.diagnostics = diagnostics;
    this.commands = commands;
    this.finalIr = finalIr;
  }

  /**
   * Uses the clang that {@code $OFFLOADPROF_CLANG} names. Without that, each request gets the first
   * that works for it: for AMD ROCm's own, and then those on the PATH.
   */
  public static KernelCompiler find() throws IOException {
    List<Path> named = Installations.named("OFFLOADPROF_CLANG");
    return named.isEmpty()
        ? new KernelCompiler(null, text -> {}, words -> {}, null)
        : using(named.get(0));
  }

  public static KernelCompiler using(Path clang) throws IOException {
    return new KernelCompiler(Clang.at(clang), text -> {}, words -> {}, null);
  }

  /** The folder of ROCm or of the CUDA toolkit, whichever serves this architecture. */
  public static Optional<Path> installedSdk(String architecture) {
    return Installations.sdks(Vendor.of(architecture)).stream().findFirst();
  }

  /** Sends warnings to {@code listener}; otherwise only a failure shows clang's. */
  public KernelCompiler onDiagnostics(Consumer<String> listener) {
    return new KernelCompiler(named, listener, commands, finalIr);
  }

  /** Tells {@code listener} each command before it runs. */
  public KernelCompiler onCommand(Consumer<List<String>> listener) {
    return new KernelCompiler(named, diagnostics, listener, finalIr);
  }

  /**
   * Shows {@code listener} the final IR of each AMD code object. Without one, the {@link
   * FinalIr#program} gets it.
   */
  public KernelCompiler onFinalIr(FinalIr.Listener listener) {
    return new KernelCompiler(named, diagnostics, commands, listener);
  }

  /**
   * For AMD, writes an offload bundle, or a bare code object if the flags have {@code
   * --no-gpu-bundle-output}. For NVIDIA, writes what the name says: {@code .ptx}, {@code .cubin} or
   * {@code .fatbin}; under any other name, PTX for one architecture and a fat binary for several. A
   * failure leaves an existing {@code output} as it was.
   */
  public void compile(CompileRequest request, Path output) throws IOException {
    try (Build build = start(request)) {
      build.writeImage(output, null, finalIr);
    }
  }

  /**
   * Like {@link #compile}, with another device runtime, to compare ours against. The C source
   * {@code runtime} defines the functions that clang calls, and those calls are not rewritten.
   */
  public void compileWithRuntime(CompileRequest request, Path runtime, Path output)
      throws IOException {
    try (Build build = start(request)) {
      build.writeImage(output, runtime, finalIr);
    }
  }

  /**
   * The optimised textual IR for the request's first architecture, in which counting is still calls
   * to an undefined {@code __llvm_profile_instrument_gpu}. It has the counters and hashes of what
   * {@link #compile} writes.
   */
  public String instrumentedIr(CompileRequest request) throws IOException {
    try (Build build = start(request)) {
      return build.instrumentedIr(request.architectures().get(0)).text();
    }
  }

  /**
   * Flags for a build that runs clang itself, with or without host code. They name headers that
   * this unpacks into the user's cache folder. The request's sources are ignored.
   */
  public List<String> flags(CompileRequest request) throws IOException {
    return SingleStepFlags.of(clangFor(request), request);
  }

  private Build start(CompileRequest request) throws IOException {
    Build.check(request);
    return Build.start(clangFor(request), request);
  }

  private Clang clangFor(CompileRequest request) throws IOException {
    Clang clang = named != null ? named : ClangSearch.forRequest(request);
    return clang.onDiagnostics(diagnostics).onCommand(commands);
  }
}
