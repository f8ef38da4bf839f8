package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * Compiles kernels to an image that {@code hipModuleLoadData} or {@code cuModuleLoadData} takes.
 *
 * <pre>{@code
 * KernelCompiler.find()
 *     .compile(CompileRequest.of(Path.of("kernels.hip"), Mode.COVERAGE, "gfx942"), output);
 * }</pre>
 */
public final class KernelCompiler {
  private final Clang clang;

  private KernelCompiler(Clang clang) {
    this.clang = clang;
  }

  /** Uses the clang that {@code $OFFLOADPROF_CLANG} names, or else the one on the PATH. */
  public static KernelCompiler find() throws IOException {
    return new KernelCompiler(Clang.find());
  }

  public static KernelCompiler using(Path clang) throws IOException {
    return new KernelCompiler(Clang.at(clang));
  }

  /** Sends clang's warnings to {@code listener}; otherwise only a failure shows them. */
  public KernelCompiler onDiagnostics(Consumer<String> listener) {
    return new KernelCompiler(clang.onDiagnostics(listener));
  }

  /** Tells {@code listener} each command before it runs. */
  public KernelCompiler onCommand(Consumer<List<String>> listener) {
    return new KernelCompiler(clang.onCommand(listener));
  }

  /**
   * Writes PTX for NVIDIA and an offload bundle for AMD, or a bare code object if the flags have
   * {@code --no-gpu-bundle-output}. A failure leaves an existing {@code output} as it was.
   */
  public void compile(CompileRequest request, Path output) throws IOException {
    try (Build build = Build.start(clang, request)) {
      build.writeImage(output, null);
    }
  }

  /**
   * Like {@link #compile}, with another device runtime, to compare ours against. The C source
   * {@code runtime} defines the functions that clang calls, and those calls are not rewritten.
   */
  public void compileWithRuntime(CompileRequest request, Path runtime, Path output)
      throws IOException {
    try (Build build = Build.start(clang, request)) {
      build.writeImage(output, runtime);
    }
  }

  /**
   * The optimised textual IR for the request's first architecture, in which counting is still calls
   * to an undefined {@code __llvm_profile_instrument_gpu}. It has the counters and hashes of what
   * {@link #compile} writes.
   */
  public String instrumentedIr(CompileRequest request) throws IOException {
    try (Build build = Build.start(clang, request)) {
      return build.instrumentedIr(request.architectures().get(0)).text();
    }
  }

  /**
   * Flags for a build that runs clang itself, with or without host code. They name headers that
   * this unpacks into the user's cache folder. The request's sources are ignored.
   */
  public List<String> flags(CompileRequest request) throws IOException {
    return SingleStepFlags.of(clang, request);
  }
}
