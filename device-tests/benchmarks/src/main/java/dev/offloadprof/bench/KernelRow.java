package dev.offloadprof.bench;

import dev.offloadprof.FunctionCounts;
import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.ProfilerOptions;
import dev.offloadprof.Snapshot;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The slowdown of kernels that count, beside LLVM's algorithm, checked against a per-lane count.
 */
final class KernelRow implements Row {
  /** The builds, in the order of the table's columns. One with no heading is only a reference. */
  private enum Variant {
    PLAIN("Plain, ms"),
    PGO("Ours, PGO"),
    LLVM("LLVM's algorithm"),
    LLVM_SAMPLED("LLVM's, 1 in 8"),
    PGO_PER_LANE("Atomic per lane"),
    COVERAGE("Ours, coverage"),
    BRANCHES("Ours, coverage without MC/DC"),
    COVERAGE_PER_LANE(""),
    BRANCHES_PER_LANE("");

    private final String heading;

    Variant(String heading) {
      this.heading = heading;
    }

    Path in(Path folder) {
      return folder.resolve(name().toLowerCase(Locale.ROOT) + ".ptx");
    }
  }

  private record Measured(List<Double> milliseconds, List<Integer> results, Snapshot counts) {}

  private final Map<Variant, Measured> measured = new EnumMap<>(Variant.class);

  @Override
  public String name() {
    return "kernels";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    KernelCompiler compiler = KernelCompiler.find();
    CompileRequest pgo = BenchKernel.request(folder, Mode.PGO);
    CompileRequest coverage = BenchKernel.request(folder, Mode.COVERAGE);
    List<String> noMcdc = new ArrayList<>(coverage.clangFlags());
    noMcdc.add("-fno-coverage-mcdc");
    CompileRequest branches = coverage.withClangFlags(noMcdc.toArray(String[]::new));
    Path llvm = BenchKernel.unpack("llvm-algorithm.c", folder);
    Path perLane = BenchKernel.unpack("per-lane.c", folder);
    compiler.compile(BenchKernel.request(folder, Mode.PLAIN), Variant.PLAIN.in(folder));
    compiler.compile(pgo, Variant.PGO.in(folder));
    compiler.compile(coverage, Variant.COVERAGE.in(folder));
    compiler.compile(branches, Variant.BRANCHES.in(folder));
    compiler.compileWithRuntime(branches, perLane, Variant.BRANCHES_PER_LANE.in(folder));
    compiler.compileWithRuntime(pgo, llvm, Variant.LLVM.in(folder));
    compiler.compileWithRuntime(pgo.withSamplingBits(3), llvm, Variant.LLVM_SAMPLED.in(folder));
    compiler.compileWithRuntime(pgo, perLane, Variant.PGO_PER_LANE.in(folder));
    compiler.compileWithRuntime(coverage, perLane, Variant.COVERAGE_PER_LANE.in(folder));
  }

  @Override
  public String run(Path folder) throws IOException {
    OffloadProfiler profiler = profiler(folder);
    try (KernelRunner gpu = new KernelRunner(Variant.PLAIN.in(folder))) {
      for (Variant variant : Variant.values()) {
        measured.put(variant, measure(gpu, profiler, variant, variant.in(folder)));
        if (!of(variant).results().equals(of(Variant.PLAIN).results())) {
          throw new AssertionError(variant + " computes other results than the plain kernels");
        }
      }
      return "Slowdown against the plain kernel on an %s.\n\n%s\n%s\n%s\n%s\n"
          .formatted(
              gpu.deviceName(),
              table(),
              check(Variant.PGO, Variant.PGO_PER_LANE),
              check(Variant.COVERAGE, Variant.COVERAGE_PER_LANE),
              check(Variant.BRANCHES, Variant.BRANCHES_PER_LANE));
    }
  }

  /**
   * The process's profiler. Modules are registered by hand, so that the plain ones go unnoticed.
   */
  static OffloadProfiler profiler(Path folder) {
    String file = folder.resolveSibling("profiles").resolve("%p.profraw").toString();
    return OffloadProfiler.register(ProfilerOptions.defaults().withDiscovery(false).withFile(file));
  }

  @SuppressWarnings("try") // The registration only has to be closed.
  private static Measured measure(
      KernelRunner gpu, OffloadProfiler profiler, Variant variant, Path ptx) throws IOException {
    try (KernelRunner.Build build = gpu.load(ptx);
        ProfiledModule registration =
            variant == Variant.PLAIN ? null : build.register(profiler, ptx)) {
      profiler.reset();
      List<Integer> results = BenchKernel.ALL.stream().map(build::resultOf).toList();
      BenchKernel.ALL.forEach(build::milliseconds);
      Snapshot counts = profiler.snapshot();
      List<BenchKernel> timed = variant.heading.isEmpty() ? List.of() : BenchKernel.ALL;
      return new Measured(timed.stream().map(build::medianMilliseconds).toList(), results, counts);
    }
  }

  private Table table() {
    List<Variant> shown = Stream.of(Variant.values()).filter(v -> !v.heading.isEmpty()).toList();
    List<Variant> counting = shown.subList(1, shown.size());
    Stream<String> headings = shown.stream().map(variant -> variant.heading);
    Table table = new Table(Stream.concat(Stream.of("Kernel"), headings).toArray(String[]::new));
    for (int kernel = 0; kernel < BenchKernel.ALL.size(); kernel++) {
      List<String> cells = new ArrayList<>(List.of(BenchKernel.ALL.get(kernel).name()));
      cells.add(Table.number(of(Variant.PLAIN).milliseconds().get(kernel)));
      for (Variant variant : counting) {
        cells.add(Table.number(slowdown(variant, kernel)));
      }
      table.add(cells.toArray());
    }
    List<String> means = new ArrayList<>(List.of("**Geomean**", ""));
    for (Variant variant : counting) {
      means.add(
          Table.geomean(
              IntStream.range(0, BenchKernel.ALL.size())
                  .mapToDouble(k -> slowdown(variant, k))
                  .toArray()));
    }
    return table.add(means.toArray());
  }

  private double slowdown(Variant variant, int kernel) {
    return of(variant).milliseconds().get(kernel) / of(Variant.PLAIN).milliseconds().get(kernel);
  }

  /**
   * Counts must be equal. Uniform counts may not be: ours come from a sample, and the GPU is free
   * to bring the lanes together again at other places in two builds.
   */
  private String check(Variant ours, Variant reference) {
    for (BenchKernel kernel : BenchKernel.ALL) {
      if (!of(reference).counts().function(kernel.name()).orElseThrow().ran()) {
        throw new AssertionError(reference + " has no counts for " + kernel.name());
      }
    }
    int counters = 0;
    List<String> differences = new ArrayList<>();
    for (FunctionCounts expected : of(reference).counts().functions()) {
      if (!expected.ran()) {
        continue;
      }
      FunctionCounts actual = of(ours).counts().function(expected.name()).orElseThrow();
      if (!actual.counts().equals(expected.counts())) {
        throw new AssertionError(ours + " counted " + actual + ", not " + expected);
      }
      for (int i = 0; i < expected.counts().size(); i++, counters++) {
        long excess = actual.uniformCounts().get(i) - expected.uniformCounts().get(i);
        double percent = 100.0 * excess / Math.max(1, expected.counts().get(i));
        if (Math.abs(percent) > 1) {
          String name = expected.name().replaceFirst(".*[;:]", "");
          differences.add("%s[%d] by %s%%".formatted(name, i, Table.number(percent)));
        }
      }
    }
    return "- %s: all %d counts equal the per-lane ones. Uniform counts off by over 1%% of the count: %s"
        .formatted(ours.heading, counters, differences);
  }

  private Measured of(Variant variant) {
    return Objects.requireNonNull(measured.get(variant));
  }
}
