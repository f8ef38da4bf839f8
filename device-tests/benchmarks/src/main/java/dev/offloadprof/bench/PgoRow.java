package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.cli.Main;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The whole loop of PGO. The first round trains; the second builds with the profile and times. */
final class PgoRow implements Row {
  private static final String PLAIN = "plain.ptx";
  private static final String COUNTING = "counting.ptx";
  private static final String TRAINING = "training";
  private static final String OPTIMISED = "optimised.ptx";

  @Override
  public String name() {
    return "pgo";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    KernelCompiler compiler =
        KernelCompiler.find()
            .onDiagnostics(
                warning -> {
                  throw new AssertionError(
                      "If the kernels changed, delete " + folder + ": " + warning);
                });
    compiler.compile(BenchKernel.request(folder, Mode.PLAIN), folder.resolve(PLAIN));
    compiler.compile(BenchKernel.request(folder, Mode.PGO), folder.resolve(COUNTING));
    if (Files.exists(folder.resolve(TRAINING))) {
      Path profile = folder.resolve("kernels.profdata");
      Command.of(Toolchain.java(), "-cp", System.getProperty("java.class.path"))
          .with(Main.class.getName(), "merge", "-o", profile, folder.resolve(TRAINING))
          .succeed();
      compiler.compile(BenchKernel.request(folder, Mode.use(profile)), folder.resolve(OPTIMISED));
    }
  }

  @Override
  public boolean wantsAnotherRound(Path folder) {
    return !Files.exists(folder.resolve(OPTIMISED));
  }

  @Override
  public String run(Path folder) throws IOException {
    OffloadProfiler profiler = KernelRow.profiler(folder);
    try (KernelRunner gpu = new KernelRunner(folder.resolve(PLAIN))) {
      return wantsAnotherRound(folder) ? train(gpu, profiler, folder) : compare(gpu, folder);
    }
  }

  @SuppressWarnings("try") // The registration only has to be closed.
  private static String train(KernelRunner gpu, OffloadProfiler profiler, Path folder)
      throws IOException {
    try (KernelRunner.Build build = gpu.load(folder.resolve(COUNTING));
        ProfiledModule registration = build.register(profiler, folder.resolve(COUNTING))) {
      profiler.reset();
      BenchKernel.ALL.forEach(build::milliseconds);
      profiler.snapshot().writeTo(folder.resolve(TRAINING));
    }
    return "The profile is in " + folder.resolve(TRAINING) + ", for the next round.\n";
  }

  private static String compare(KernelRunner gpu, Path folder) throws IOException {
    Table table = new Table("Kernel", "Plain, ms", "With the profile, ms", "Speed-up");
    double logs = 0;
    try (KernelRunner.Build plain = gpu.load(folder.resolve(PLAIN));
        KernelRunner.Build optimised = gpu.load(folder.resolve(OPTIMISED))) {
      for (BenchKernel kernel : BenchKernel.ALL) {
        if (optimised.resultOf(kernel) != plain.resultOf(kernel)) {
          throw new AssertionError("The profile changed the result of " + kernel.name());
        }
        double before = plain.medianMilliseconds(kernel);
        double after = optimised.medianMilliseconds(kernel);
        logs += Math.log(before / after);
        table.add(
            kernel.name(), Table.number(before), Table.number(after), Table.number(before / after));
      }
    }
    table.add(
        "**Geomean**", "", "", "**" + Table.number(Math.exp(logs / BenchKernel.ALL.size())) + "**");
    return "Kernels built with their own profile, on an " + gpu.deviceName() + ".\n\n" + table;
  }
}
