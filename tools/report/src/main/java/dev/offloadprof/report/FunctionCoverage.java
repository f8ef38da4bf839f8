package dev.offloadprof.report;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.flow.Corrected;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.FunctionScope;
import dev.offloadprof.report.internal.model.FunctionWaves;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Ranking.Hotspot;
import dev.offloadprof.report.internal.model.Scope;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Segments;
import dev.offloadprof.report.internal.model.Signed;
import dev.offloadprof.report.internal.model.Status;
import dev.offloadprof.report.internal.model.Texts;
import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.model.Waves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One function, or one instantiation of a template, with its counts applied. */
public final class FunctionCoverage {
  /** Hears of things that can be covered: lines by their numbers, or the parts of a region. */
  interface Items {
    void add(Metric metric, @Nullable CountedRegion region, int first, int size, boolean covered);
  }

  /** Mends the counts that clang's mapping has wrong. */
  interface Correction {
    Corrected apply(FunctionMapping mapping, List<CountedRegion> regions);
  }

  private record Place(int file, Kind kind, long start, long end) {}

  private final FunctionMapping mapping;
  private final List<CountedRegion> regions;
  private final List<CountedRegion> patches;
  private final List<TruthTable> truthTables;
  private final CountedRegion body;
  private final List<Lines> lineRanges;
  private final FunctionScope scope;
  private final Summary summary = new Summary();
  private final FunctionWaves waves;
  private final OptionalLong launches;

  /** {@code scopes} says of each compiled path which of its lines count. */
  FunctionCoverage(MappedCounts function, Function<String, Scope> scopes, Correction correction)
      throws ProfileFormatException {
    Counts counts = function.counts();
    this.mapping = function.mapping();
    this.waves = new FunctionWaves(function);
    this.launches = function.launches();
    this.regions = new ArrayList<>(mapping.regions().size());
    int firstOfBody = applyCounts(counts);
    Corrected corrected = correction.apply(mapping, List.copyOf(regions));
    regions.clear();
    regions.addAll(corrected.regions());
    this.patches = corrected.patches();
    this.body = regions.get(firstOfBody);
    this.lineRanges = scopes.apply(file()).divide(Lines.of(segments()));
    this.scope = new FunctionScope(scopes, mapping.files(), body, lineRanges);
    this.truthTables =
        TruthTable.find(symbol(), regions, counts.bitmap()).stream()
            .filter(table -> scope.counts(table))
            .toList();
    forEachItem((metric, region, first, size, covered) -> summary.count(metric, size, covered));
  }

  /** Returns the index of the first region of the body. */
  private int applyCounts(Counts counts) {
    Expressions.Values values = mapping.expressions().evaluate(Signed.of(counts.counters()));
    CountedRegion[] useOfFile = new CountedRegion[mapping.files().size()];
    Map<Place, Integer> met = new HashMap<>();
    int first = -1;
    for (int i = 0; i < mapping.regions().size(); i++) {
      Region region = mapping.regions().get(i);
      // Counters that were read while kernels ran may not add up.
      long count = Math.max(0, values.of(region.counter()));
      long falseCount = Math.max(0, values.of(region.falseCounter()));
      Waves known = waves.of(i, count);
      String file = mapping.files().get(region.file());
      CountedRegion use = useOfFile[region.file()];
      int repeat = use == null ? 0 : met.merge(placeOf(region), 1, Integer::sum) - 1;
      CountedRegion counted =
          new CountedRegion(region, file, count, falseCount, known, use, repeat, true, false);
      regions.add(counted);
      if (region.kind() == Kind.EXPANSION) {
        useOfFile[region.expandedFile()] = counted;
      }
      if (first < 0 && region.file() == mapping.mainFile()) {
        first = i;
      }
    }
    return first;
  }

  private static Place placeOf(Region region) {
    return new Place(region.file(), region.kind(), region.start(), region.end());
  }

  /** The one place that says what each metric counts. */
  void forEachItem(Items items) {
    items.add(Metric.FUNCTION, null, 0, status() == Status.COUNTED ? 1 : 0, count() > 0);
    for (Lines lines : lineRanges) {
      if (lines.isCounted()) {
        items.add(Metric.LINE, null, lines.first(), lines.size(), lines.count() > 0);
      }
    }
    for (CountedRegion region : regions) {
      if (region.kind() == Kind.CODE && scope.counts(region)) {
        items.add(Metric.REGION, region, 0, 1, region.count() > 0);
      } else if (region.kind() == Kind.BRANCH && scope.counts(region)) {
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

  private List<CountedRegion> ownText(List<CountedRegion> all) {
    List<CountedRegion> ownText = new ArrayList<>(all.size());
    for (CountedRegion counted : all) {
      if (counted.isText() && counted.region().file() == mapping.mainFile()) {
        ownText.add(counted);
      }
    }
    return ownText;
  }

  /** Whether both divide the same text into the same regions. */
  boolean hasTextOf(FunctionCoverage other) {
    List<CountedRegion> ours = ownText(regions);
    List<CountedRegion> theirs = other.ownText(other.regions);
    boolean same = ours.size() == theirs.size();
    for (int i = 0; same && i < ours.size(); i++) {
      CountedRegion a = ours.get(i);
      CountedRegion b = theirs.get(i);
      same = a.kind() == b.kind() && a.start() == b.start() && a.end() == b.end();
    }
    return same;
  }

  /** The regions of its own text, and those of each use of a macro that no marker excludes. */
  List<List<CountedRegion>> texts() {
    return Texts.of(withPatches()).stream()
        .filter(text -> !scope.excludesUse(text.get(0)))
        .toList();
  }

  /** Its own text, with the counts of this instantiation alone. */
  List<Segment> segments() {
    return Segments.of(Texts.withoutRepeats(ownText(withPatches())));
  }

  private List<CountedRegion> withPatches() {
    return patches.isEmpty() ? regions : Stream.concat(regions.stream(), patches.stream()).toList();
  }

  /** Its lines of any status, with the counts of this instantiation alone. */
  List<Lines> allLineRanges() {
    return lineRanges;
  }

  /** Its conditions of any status in source order, with the counts of this instantiation alone. */
  List<Branch> allBranches() {
    List<Branch> branches = new ArrayList<>();
    for (CountedRegion region : regions) {
      if (region.kind() == Kind.BRANCH) {
        branches.add(new Branch(region, scope.of(region)));
      }
    }
    return Branch.summed(branches);
  }

  Status status() {
    return scope.ofFunction();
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

  /** How often a kernel was launched. Empty for other functions, and if the build did not count. */
  public OptionalLong launches() {
    return launches;
  }

  public Ratio total(Metric metric) {
    return summary.of(metric);
  }

  Summary summary() {
    return summary;
  }

  /** The sum over its counters; null if not measured. */
  @Nullable Waves waves() {
    return waves.total();
  }

  List<CountedRegion> regions() {
    return regions;
  }

  /** Its code that ran in partial waves. */
  List<Hotspot> hotspots(String path) {
    return waves.divergences().stream()
        .map(each -> new Hotspot(path, regions.get(each.region()), symbol(), each))
        .toList();
  }

  /** The decisions that count. */
  List<TruthTable> truthTables() {
    return truthTables;
  }
}
