package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.testing.CudaToolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slowdown of kernels that are not ours, by each way of counting. */
final class OwnRow implements Row {
  private static final String TARGET = "sm_80";

  @Override
  public String name() {
    return "own";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    KernelCompiler.find()
        .compile(BenchKernel.request(folder, Mode.PLAIN), folder.resolve("fill.ptx"));
    Files.delete(folder.resolve("kernels.cu"));
    for (OwnSource source : OwnSource.ofUser()) {
      if (source.launches().isEmpty()) {
        continue;
      }
      Files.copy(source.file(), folder.resolve(source.name()), StandardCopyOption.REPLACE_EXISTING);
      Map<String, Mode> modes =
          Map.of("plain", Mode.PLAIN, "pgo", Mode.PGO, "coverage", Mode.COVERAGE);
      for (Map.Entry<String, Mode> mode : modes.entrySet()) {
        CompileRequest request =
            CompileRequest.of(source.file(), mode.getValue(), TARGET)
                .withClangFlags(source.flags().toArray(String[]::new));
        KernelCompiler.find().compile(request, build(folder, source, mode.getKey()));
      }
      CudaToolkit.ptx(
          source.file(), build(folder, source, "nvcc"), "-arch=" + TARGET, source.flags());
    }
  }

  private static Path build(Path folder, OwnSource source, String kind) {
    return folder.resolve(source.name() + "." + kind + ".ptx");
  }

  @Override
  public String run(Path folder) throws IOException {
    List<OwnSource> sources = OwnSource.in(folder);
    if (sources.isEmpty()) {
      return "No kernels of your own: name their folder in " + OwnSource.VARIABLE + ".\n";
    }
    OffloadProfiler profiler = KernelRow.profiler(folder);
    Table table =
        new Table("Kernel", "clang, ms", "PGO", "Coverage", "nvcc, ms", "`instrument=profile`");
    List<double[]> ratios = new ArrayList<>();
    try (KernelRunner gpu = new KernelRunner(folder.resolve("fill.ptx"))) {
      for (OwnSource source : sources) {
        Path nvcc = build(folder, source, "nvcc");
        Path rewritten;
        try (KernelRunner.Build loaded = gpu.load(nvcc)) {
          rewritten = InstrumentRow.rewrite(nvcc, loaded);
        }
        double[] plain = time(gpu, null, source, build(folder, source, "plain"));
        double[] pgo = time(gpu, profiler, source, build(folder, source, "pgo"));
        double[] coverage = time(gpu, profiler, source, build(folder, source, "coverage"));
        double[] vendors = time(gpu, null, source, nvcc);
        double[] counted = time(gpu, profiler, source, rewritten);
        for (int k = 0; k < plain.length; k++) {
          double[] ratio = {pgo[k] / plain[k], coverage[k] / plain[k], counted[k] / vendors[k]};
          ratios.add(ratio);
          table.add(
              source.launches().get(k).kernel(),
              Table.number(plain[k]),
              Table.number(ratio[0]),
              Table.number(ratio[1]),
              Table.number(vendors[k]),
              Table.number(ratio[2]));
        }
      }
      table.add("**Geomean**", "", geomean(ratios, 0), geomean(ratios, 1), "", geomean(ratios, 2));
      return "Slowdown against the plain kernel on an %s.\n\n%s".formatted(gpu.deviceName(), table);
    }
  }

  private static String geomean(List<double[]> rows, int column) {
    return Table.geomean(rows.stream().mapToDouble(row -> row[column]).toArray());
  }

  /** There is no profiler for a plain build. */
  @SuppressWarnings("try") // The registration only has to be closed.
  private static double[] time(
      KernelRunner gpu, @Nullable OffloadProfiler profiler, OwnSource source, Path ptx)
      throws IOException {
    List<String> symbols = List.copyOf(PtxRewriter.of(Files.readAllBytes(ptx)).kernels());
    try (KernelRunner.Build build = gpu.load(ptx);
        ProfiledModule registration = profiler == null ? null : build.register(profiler, ptx)) {
      return source.launches().stream()
          .mapToDouble(launch -> build.medianMilliseconds(symbolOf(launch, symbols), launch))
          .toArray();
    }
  }

  private static String symbolOf(OwnSource.Launch launch, List<String> symbols) {
    List<String> found =
        symbols.stream().filter(symbol -> symbol.contains(launch.kernel())).toList();
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          launch.kernel() + " must be a part of just one of " + symbols);
    }
    return found.getFirst();
  }
}
