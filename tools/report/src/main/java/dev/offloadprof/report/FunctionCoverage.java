package dev.offloadprof.report;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Ranking.Hotspot;
import dev.offloadprof.report.internal.model.Segments;
import dev.offloadprof.report.internal.model.Signed;
import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.model.WaveAttribution;
import dev.offloadprof.report.internal.model.Waves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One function, or one instantiation of a template, with its counts applied. */
public final class FunctionCoverage {
  /** Hears of things that can be covered: lines by their numbers, or the parts of a region. */
  interface Items {
    void add(Metric metric, @Nullable CountedRegion region, int first, int size, boolean covered);
  }

  private final FunctionMapping mapping;
  private final List<CountedRegion> regions;
  private final List<CountedRegion> divergent = new ArrayList<>(0);
  private final List<TruthTable> truthTables;
  private final Map<Integer, Counts> byBuild;
  private final CountedRegion body;
  private final Summary summary = new Summary();
  private @Nullable Waves waves = Waves.NONE;

  /** {@code byBuild} divides the counts among the builds that have this function. */
  FunctionCoverage(FunctionMapping mapping, Counts counts, Map<Integer, Counts> byBuild)
      throws ProfileFormatException {
    this.mapping = mapping;
    this.byBuild = byBuild;
    this.regions = new ArrayList<>(mapping.regions().size());
    this.body = regions.get(applyCounts(counts));
    this.truthTables = TruthTable.find(symbol(), regions, counts.bitmap());
    for (int i = 0; i < counts.counters().length && waves != null; i++) {
      waves = Waves.sum(waves, Waves.at(counts, i));
    }
    forEachItem((metric, region, first, size, covered) -> summary.count(metric, size, covered));
  }

  /** Returns the index of the first region of the body. */
  private int applyCounts(Counts counts) {
    Expressions.Values values = mapping.expressions().evaluate(Signed.of(counts.counters()));
    WaveAttribution attribution =
        counts.uniform() == null ? null : new WaveAttribution(mapping, counts, values);
    CountedRegion[] useOfFile = new CountedRegion[mapping.files().size()];
    int first = -1;
    for (int i = 0; i < mapping.regions().size(); i++) {
      Region region = mapping.regions().get(i);
      // Counters that were read while kernels ran may not add up.
      long count = Math.max(0, values.of(region.counter()));
      long falseCount = Math.max(0, values.of(region.falseCounter()));
      Waves known = attribution != null ? attribution.of(i) : count == 0 ? Waves.NONE : null;
      String file = mapping.files().get(region.file());
      CountedRegion counted =
          new CountedRegion(region, file, count, falseCount, known, useOfFile[region.file()]);
      regions.add(counted);
      if (region.kind() == Kind.EXPANSION) {
        useOfFile[region.expandedFile()] = counted;
      }
      if (first < 0 && region.file() == mapping.mainFile()) {
        first = i;
      }
      if (attribution != null
          && attribution.isHome(i)
          && known != null
          && known.inPartialWaves() > 0) {
        divergent.add(counted);
      }
    }
    return first;
  }

  /** The one place that says what each metric counts. */
  void forEachItem(Items items) {
    items.add(Metric.FUNCTION, null, 0, 1, count() > 0);
    for (Lines lines : Lines.of(Segments.of(ownText()))) {
      items.add(Metric.LINE, null, lines.first(), lines.size(), lines.count() > 0);
    }
    for (CountedRegion region : regions) {
      if (region.kind() == Kind.CODE) {
        items.add(Metric.REGION, region, 0, 1, region.count() > 0);
      } else if (region.kind() == Kind.BRANCH) {
        items.add(Metric.BRANCH, region, 0, region.canBeTrue() ? 1 : 0, region.count() > 0);
        items.add(Metric.BRANCH, region, 1, region.canBeFalse() ? 1 : 0, region.falseCount() > 0);
      }
    }
    for (TruthTable table : truthTables) {
      for (TruthTable.Condition each : table.conditions()) {
        items.add(Metric.MCDC, each.branch(), 0, each.isConstant() ? 0 : 1, each.isIndependent());
      }
    }
  }

  private List<CountedRegion> ownText() {
    List<CountedRegion> ownText = new ArrayList<>(regions.size());
    for (CountedRegion counted : regions) {
      if (counted.isText() && counted.region().file() == mapping.mainFile()) {
        ownText.add(counted);
      }
    }
    return ownText;
  }

  /** Whether both divide the same text into the same regions. */
  boolean hasTextOf(FunctionCoverage other) {
    List<CountedRegion> ours = ownText();
    List<CountedRegion> theirs = other.ownText();
    boolean same = ours.size() == theirs.size();
    for (int i = 0; same && i < ours.size(); i++) {
      CountedRegion a = ours.get(i);
      CountedRegion b = theirs.get(i);
      same = a.kind() == b.kind() && a.start() == b.start() && a.end() == b.end();
    }
    return same;
  }

  /** Its regions once for each build that has it, with that build's counts. */
  Map<Integer, List<CountedRegion>> regionsByBuild() throws ProfileFormatException {
    Map<Integer, List<CountedRegion>> all = new HashMap<>();
    for (Map.Entry<Integer, Counts> build : byBuild.entrySet()) {
      all.put(build.getKey(), new FunctionCoverage(mapping, build.getValue(), Map.of()).regions);
    }
    return all.isEmpty() ? Map.of(-1, regions) : all;
  }

  /** As llvm-cov has it: that of a local function starts with its translation unit's. */
  String lcovName() {
    String name = mapping.name();
    boolean repeatsPath = name.startsWith(file()) && name.length() > file().length();
    return repeatsPath ? name.substring(file().length() + 1) : name;
  }

  /** As in the source, with the parameters of a C++ function. */
  public String name() {
    return Symbols.demangle(symbol());
  }

  /** The mangled name. */
  public String symbol() {
    return mapping.symbol();
  }

  String file() {
    return body.file();
  }

  /** Where its body starts. */
  public int line() {
    return Position.line(body.start());
  }

  long start() {
    return body.start();
  }

  long end() {
    return body.end();
  }

  /** How often it was entered; on a GPU, once for each lane. */
  public long count() {
    return body.count();
  }

  public Ratio total(Metric metric) {
    return summary.of(metric);
  }

  Summary summary() {
    return summary;
  }

  /** The sum over its counters; null if not measured. */
  @Nullable Waves waves() {
    return waves;
  }

  /** Its own file, and those of the macros that it uses. */
  List<String> files() {
    return mapping.files();
  }

  List<CountedRegion> regions() {
    return regions;
  }

  /** For each counter that saw a partial wave, the region where it counts. */
  List<Hotspot> hotspots(String path) {
    return divergent.stream()
        .map(region -> new Hotspot(path, region.line(), symbol(), requireNonNull(region.waves())))
        .toList();
  }

  List<TruthTable> truthTables() {
    return truthTables;
  }
}
