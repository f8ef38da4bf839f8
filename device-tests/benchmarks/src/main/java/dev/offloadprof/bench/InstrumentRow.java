package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import dev.offloadprof.testing.CudaToolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The slowdown of nvcc's PTX once it is rewritten, as {@code instrument=profile} does at a load.
 */
final class InstrumentRow implements Row {
  /** From sm_80 on, a warp adds up in one instruction. nvcc's default target is sm_75. */
  private static final List<String> TARGETS = List.of("sm_80", "sm_75");

  @Override
  public String name() {
    return "instrument";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    Path source = BenchKernel.unpack("kernels.cu", folder);
    TARGETS.forEach(
        target -> CudaToolkit.ptx(source, folder.resolve(target + ".ptx"), "-arch=" + target));
  }

  @Override
  public String run(Path folder) throws IOException {
    OffloadProfiler profiler = KernelRow.profiler(folder);
    try (KernelRunner gpu = new KernelRunner(folder.resolve(TARGETS.get(0) + ".ptx"))) {
      List<double[]> columns = new ArrayList<>();
      for (String target : TARGETS) {
        columns.addAll(measure(gpu, profiler, folder.resolve(target + ".ptx")));
      }
      Table table = new Table("Kernel", "Plain sm_80, ms", "Profile", "Plain sm_75, ms", "Profile");
      for (int k = 0; k < BenchKernel.ALL.size(); k++) {
        List<String> cells = new ArrayList<>(List.of(BenchKernel.ALL.get(k).name()));
        for (double[] column : columns) {
          cells.add(Table.number(column[k]));
        }
        table.add(cells.toArray());
      }
      table.add(
          "**Geomean**", "", Table.geomean(columns.get(1)), "", Table.geomean(columns.get(3)));
      return "Slowdown against the same PTX unchanged, on an %s.\n\n%s"
          .formatted(gpu.deviceName(), table);
    }
  }

  /** Writes a file beside {@code ptx}, of which {@code plain} is a load. */
  static Path rewrite(Path ptx, KernelRunner.Build plain) throws IOException {
    PtxRewriter rewriter = PtxRewriter.of(Files.readAllBytes(ptx));
    Map<String, Integer> registers =
        rewriter.kernels().stream().collect(Collectors.toMap(name -> name, plain::registersOf));
    return Files.write(
        ptx.resolveSibling("rewritten.ptx"),
        rewriter.rewrite(RewriteRequest.PROFILE.withRegisters(registers)));
  }

  /** Returns each kernel's plain time, and its slowdown. */
  @SuppressWarnings("try") // The registration only has to be closed.
  private static List<double[]> measure(KernelRunner gpu, OffloadProfiler profiler, Path ptx)
      throws IOException {
    double[] milliseconds = new double[BenchKernel.ALL.size()];
    double[] slowdowns = new double[milliseconds.length];
    try (KernelRunner.Build plain = gpu.load(ptx)) {
      Path rewritten = rewrite(ptx, plain);
      try (KernelRunner.Build counting = gpu.load(rewritten);
          ProfiledModule registration = counting.register(profiler, rewritten)) {
        for (int k = 0; k < milliseconds.length; k++) {
          BenchKernel kernel = BenchKernel.ALL.get(k);
          if (counting.resultOf(kernel) != plain.resultOf(kernel)) {
            throw new AssertionError(
                kernel.name() + " computes other results once it is rewritten");
          }
          milliseconds[k] = plain.medianMilliseconds(kernel);
          slowdowns[k] = counting.medianMilliseconds(kernel) / milliseconds[k];
        }
      }
    }
    return List.of(milliseconds, slowdowns);
  }
}
