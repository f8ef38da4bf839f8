package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The first load of a module of very many kernels, which the driver must assemble. */
final class LoadRow implements Row {
  private static final int KERNELS = 10_000;
  private static final int THREADS = 100;

  @Override
  public String name() {
    return "load";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    Path source = BuildRow.smallKernels(KERNELS, folder);
    for (Mode mode : List.of(Mode.PLAIN, Mode.COVERAGE)) {
      KernelCompiler.find()
          .compile(
              CompileRequest.of(source, mode, "sm_90").withClangFlags("-nogpuinc"),
              folder.resolve(mode.equals(Mode.PLAIN) ? "plain.ptx" : "coverage.ptx"));
    }
  }

  @Override
  public String run(Path folder) {
    double plain = seconds(folder.resolve("plain.ptx"), false);
    double coverage = seconds(folder.resolve("coverage.ptx"), true);
    return new Table("Kernels", "Plain, s", "Coverage, with the profiler, s", "Ratio")
        .add(KERNELS, Table.number(plain), Table.number(coverage), Table.number(coverage / plain))
        .toString();
  }

  private static double seconds(Path ptx, boolean counts) {
    return Double.parseDouble(
        Command.of(
                Toolchain.java(), "--enable-native-access=ALL-UNNAMED", "-Doffloadprof.output=none")
            .with(
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                ptx,
                counts)
            .env("CUDA_CACHE_DISABLE", 1)
            .succeed()
            .out());
  }

  /** Prints the seconds from the load to the end of one kernel. */
  static final class Application {
    private Application() {}

    static void main(String[] arguments) throws IOException {
      Optional<OffloadProfiler> profiler =
          Boolean.parseBoolean(arguments[1])
              ? Optional.of(OffloadProfiler.register())
              : Optional.empty();
      Gpu gpu = Gpu.cuda().orElseThrow();
      byte[] image = Files.readAllBytes(Path.of(arguments[0]));
      long out = gpu.allocate(THREADS * (long) Integer.BYTES);
      String last = "k" + (KERNELS - 1);
      long start = System.nanoTime();
      gpu.launch(gpu.loadModule(image), last, THREADS, out, THREADS);
      gpu.synchronize();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (profiler.isPresent() && profiler.get().snapshot().counts(last).get(1) != THREADS) {
        throw new IllegalStateException("The counts of " + last + " are wrong.");
      }
      System.out.print(seconds);
    }
  }
}
