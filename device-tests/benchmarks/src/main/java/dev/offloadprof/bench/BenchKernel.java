package dev.offloadprof.bench;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * A kernel of kernels.cu.
 *
 * @param timed a launch that is long enough to time
 * @param ragged a small launch, only checked, whose workgroups end in partial waves where the
 *     kernel allows
 */
record BenchKernel(String name, Launch timed, Launch ragged) {
  /** A grid that covers {@code n} threads along each axis that the workgroup has. */
  record Launch(int n, List<Integer> workgroup) {
    Launch(int n, Integer... workgroup) {
      this(n, List.of(workgroup));
    }

    int threads(int axis) {
      return axis < workgroup.size() ? workgroup.get(axis) : 1;
    }

    int workgroups(int axis) {
      return axis < workgroup.size() ? Math.ceilDiv(n, threads(axis)) : 1;
    }
  }

  /** The most words that any launch reads or writes. */
  static final int WORDS = (1 << 27) + (1 << 22);

  static final List<BenchKernel> ALL =
      List.of(
          new BenchKernel("collatz", new Launch((1 << 22) + 5, 256), new Launch(9999, 100)),
          new BenchKernel("saxpy", new Launch((1 << 27) - 3, 256), new Launch(9999, 100)),
          new BenchKernel("mandel", new Launch(4090, 32, 8), new Launch(301, 7, 9)),
          new BenchKernel("search", new Launch((1 << 23) + 9, 256), new Launch(9999, 100)),
          new BenchKernel("matmul", new Launch(1020, 16, 16), new Launch(101, 16, 16)),
          new BenchKernel("stencil", new Launch(400, 32, 4, 2), new Launch(45, 7, 5, 3)),
          new BenchKernel("reduce", new Launch((1 << 26) - 7, 256), new Launch(9999, 16)),
          new BenchKernel("histogram", new Launch(1 << 20, 256), new Launch(9999, 100)),
          new BenchKernel("spmv", new Launch((1 << 21) - 5, 256), new Launch(9999, 100)),
          new BenchKernel("raytrace", new Launch(2040, 16, 16), new Launch(301, 7, 9)),
          new BenchKernel("nbody", new Launch((1 << 18) - 3, 256), new Launch(9999, 100)),
          new BenchKernel("sort", new Launch((1 << 23) - 9, 256), new Launch(9999, 16)));

  /**
   * A request for all the kernels. Only the source decides which operations are fused, so that
   * every build rounds alike and takes the same branches.
   */
  static CompileRequest request(Path folder, Mode mode) throws IOException {
    return CompileRequest.of(unpack("kernels.cu", folder), mode, "sm_80")
        .withClangFlags("-nogpuinc", "-ffp-contract=on");
  }

  static Path unpack(String resource, Path folder) throws IOException {
    try (InputStream in = BenchKernel.class.getResourceAsStream(resource)) {
      return Files.write(folder.resolve(resource), Objects.requireNonNull(in).readAllBytes());
    }
  }
}
