package dev.offloadprof.bench;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** What counting adds to a build: to {@code compile}, and to NVIDIA's assembler after it. */
final class BuildRow implements Row {
  private static final String GPU = "sm_90";

  /** A build that is quicker than this is timed three times. */
  private static final double QUICK_SECONDS = 5;

  @Override
  public String name() {
    return "build";
  }

  /** Writes a source of so many kernels of one branch each. */
  static Path smallKernels(int count, Path folder) throws IOException {
    String kernel =
        """
        extern "C" __global__ void k%d(int *out, int n) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < n) out[i] = i * %<d;
        }
        """;
    return Files.writeString(
        folder.resolve(count + "-small-kernels.cu"),
        IntStream.range(0, count).mapToObj(kernel::formatted).collect(joining()));
  }

  @Override
  public String run(Path folder) throws IOException {
    List<OwnSource> sources = new ArrayList<>();
    for (Path ours :
        List.of(
            BenchKernel.unpack("kernels.cu", folder),
            smallKernels(100, folder),
            smallKernels(1000, folder))) {
      sources.add(new OwnSource(ours, List.of("-nogpuinc"), List.of()));
    }
    sources.addAll(OwnSource.ofUser());
    Table table =
        new Table("Source", "`--plain`, s", "`--coverage`", "ptxas on plain, s", "On coverage");
    for (OwnSource source : sources) {
      double[] plain = build(source, "plain", folder);
      double[] coverage = build(source, "coverage", folder);
      table.add(
          source.name(),
          Table.number(plain[0]),
          Table.number(coverage[0] / plain[0]),
          Table.number(plain[1]),
          Table.number(coverage[1] / plain[1]));
    }
    return table.toString();
  }

  /** Returns the seconds of the compiler and of the assembler. */
  private static double[] build(OwnSource source, String mode, Path folder) {
    Path ptx = folder.resolve(mode + ".ptx");
    Command compile =
        Command.of(Toolchain.java(), "-jar", Toolchain.inProject("dist/offloadprof.jar"))
            .with(
                "compile",
                "--" + mode,
                "--offload-arch=" + GPU,
                source.flags(),
                "-o",
                ptx,
                source.file());
    return new double[] {seconds(compile::succeed), seconds(() -> CudaToolkit.assemble(ptx, GPU))};
  }

  private static double seconds(Runnable work) {
    DoubleSupplier once =
        () -> {
          long start = System.nanoTime();
          work.run();
          return (System.nanoTime() - start) / 1e9;
        };
    double first = once.getAsDouble();
    return first > QUICK_SECONDS
        ? first
        : Table.median(first, once.getAsDouble(), once.getAsDouble());
  }
}
