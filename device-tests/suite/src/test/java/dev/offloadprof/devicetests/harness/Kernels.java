package dev.offloadprof.devicetests.harness;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds images that the mock can run, each once. Paths are strings, for programs to capture. */
public final class Kernels {
  /** The example's kernels, whose coverage counts {@code CpuCounts} knows. */
  public static final Path SOURCE = Toolchain.inProject("examples/kernels/kernels.cu");

  private Kernels() {}

  /** A coverage build of {@link #SOURCE} for the GPU under test. */
  public static String coverage() {
    return coverage(TestGpu.architecture());
  }

  public static String coverage(String... architectures) {
    return build(CompileRequest.of(SOURCE, Mode.COVERAGE, architectures));
  }

  /** A build of decisions.hip, whose kernels each branch in one way. */
  public static String decisions(Mode mode, String architecture, String... flags) {
    return build(
        CompileRequest.of(source("decisions.hip"), mode, architecture).withClangFlags(flags));
  }

  public static String build(CompileRequest request) {
    return build(Optional.empty(), request);
  }

  public static String build(Path clang, CompileRequest request) {
    return build(Optional.of(clang), request);
  }

  private static String build(Optional<Path> clang, CompileRequest request) {
    return Builds.of(
        "kernels.image",
        request + (clang.isPresent() ? " " + clang.get() : ""),
        image -> {
          KernelCompiler compiler = KernelCompiler.using(clang.orElseGet(Toolchain::clang23));
          if (TestGpu.isNvidia()) {
            compiler.compile(withoutSdk(request), image);
          } else {
            HostCopy.compile(TestGpu.mock(), compiler, withoutSdk(request), image);
          }
        });
  }

  /** A build that counts with another device runtime. */
  public static String buildWithRuntime(CompileRequest request, Path runtime) {
    return Builds.of(
        "kernels.image",
        List.of(request, runtime),
        image ->
            KernelCompiler.using(Toolchain.clang23())
                .onFinalIr(ir -> HostCopy.build(TestGpu.mock(), ir))
                .compileWithRuntime(withoutSdk(request), runtime, image));
  }

  /**
   * An SDK that happens to be installed would change the build, and slow it down. One that is named
   * stays.
   */
  public static CompileRequest withoutSdk(CompileRequest request) {
    if (request.clangFlags().stream().anyMatch(flag -> flag.startsWith("--cuda-path="))) {
      return request;
    }
    return request.withClangFlags(
        Stream.concat(Stream.of("-nogpuinc"), request.clangFlags().stream())
            .toArray(String[]::new));
  }

  /** A file of src/test/kernels. */
  public static Path source(String name) {
    return Toolchain.inProject("device-tests/suite/src/test/kernels").resolve(name);
  }
}
