package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** Times every other build of the twelve kernels that has been put into its folder, as PTX. */
final class TuneRow implements Row {
  private static final String PLAIN = "plain.ptx";

  @Override
  public String name() {
    return "tune";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    KernelCompiler.find().compile(BenchKernel.request(folder, Mode.PLAIN), folder.resolve(PLAIN));
  }

  @Override
  @SuppressWarnings("try") // The registration only has to be closed.
  public String run(Path folder) throws IOException {
    OffloadProfiler profiler = KernelRow.profiler(folder);
    Table table =
        new Table(
            Stream.concat(
                    Stream.of("Build", "Geomean"), BenchKernel.ALL.stream().map(BenchKernel::name))
                .toArray(String[]::new));
    try (Stream<Path> files = Files.list(folder);
        KernelRunner gpu = new KernelRunner(folder.resolve(PLAIN));
        KernelRunner.Build plain = gpu.load(folder.resolve(PLAIN))) {
      for (Path ptx :
          files
              .filter(file -> file.toString().endsWith(".ptx") && !file.endsWith(PLAIN))
              .sorted()
              .toList()) {
        try (KernelRunner.Build build = gpu.load(ptx);
            ProfiledModule registration = build.register(profiler, ptx)) {
          double[] ratios =
              BenchKernel.ALL.stream()
                  .mapToDouble(
                      kernel -> build.medianMilliseconds(kernel) / plain.medianMilliseconds(kernel))
                  .toArray();
          table.add(
              Stream.concat(
                      Stream.of(ptx.getFileName(), Table.geomean(ratios)),
                      Arrays.stream(ratios).mapToObj(Table::number))
                  .toArray());
        }
      }
    }
    return table.toString();
  }
}
