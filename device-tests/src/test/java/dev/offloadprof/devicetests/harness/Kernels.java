package dev.offloadprof.devicetests.harness;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Builds images that the mock can run, each once. Paths are strings, for programs to capture. */
public final class Kernels {
  /** The example's kernels, whose coverage counts {@code CpuCounts} knows. */
  public static final Path SOURCE = Toolchain.inProject("examples/kernels/kernels.cu");

  private static final Map<Object, String> BUILT = new ConcurrentHashMap<>();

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
    return build(Toolchain.clang23(), request);
  }

  public static String build(Path clang, CompileRequest request) {
    return BUILT.computeIfAbsent(
        Map.entry(clang, request),
        _ -> {
          try {
            Path image = Files.createTempFile(TestGpu.FOLDER, "kernels", ".image");
            return HostCopy.compile(TestGpu.mock(), KernelCompiler.using(clang), request, image)
                .toString();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** A file of src/test/kernels. */
  public static Path source(String name) {
    return Toolchain.inProject("device-tests/src/test/kernels").resolve(name);
  }
}
