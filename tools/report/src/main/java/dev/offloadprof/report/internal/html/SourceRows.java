package dev.offloadprof.report.internal.html;

import static java.util.stream.Collectors.groupingBy;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Status;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.Words;
import dev.offloadprof.report.internal.source.NamedCondition;
import dev.offloadprof.report.internal.source.NamedDecision;
import dev.offloadprof.report.internal.source.SourceText;
import dev.offloadprof.report.internal.source.UntestedCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Goes through a listing line by line, and works out what to show beside and in each. */
public final class SourceRows {
  public static final String NEVER_RAN = "never ran";

  /**
   * A line. One that holds no code has no style and an empty count.
   *
   * @param remark such as "never ran" or "excluded", on the first of the lines that it holds for
   * @param waveRegion the region whose waves stand beside it, if any
   * @param isLikeAbove whether the line above has the same figures
   * @param parts the pieces that the line's own figures do not describe
   */
  public record Row(
      int line,
      String style,
      String count,
      String remark,
      @Nullable CountedRegion waveRegion,
      boolean isLikeAbove,
      List<Piece> pieces,
      List<Part> parts,
      List<NamedCondition> conditions,
      List<NamedDecision> decisions,
      List<UntestedCondition> untested,
      List<Listing.Link> instantiations) {

    /** Whether "next miss" stops here. Of the lines of one block that never ran, only the first. */
    public boolean isMiss() {
      if (style.equals("missed")) {
        return !remark.isEmpty();
      }
      return parts.stream().anyMatch(Part::neverRan)
          || conditions.stream().anyMatch(condition -> !condition.miss().isEmpty())
          || !untested.isEmpty()
          || instantiations.stream().anyMatch(link -> !link.misses().isEmpty());
    }

    public @Nullable String classes() {
      return isMiss() ? (style + " stop").strip() : style.isEmpty() ? null : style;
    }
  }

  /** Some text of a line. */
  public record Piece(String text, boolean neverRan) {}

  /** Some code of a line, and its own figures in words. */
  public record Part(String code, String figures, boolean neverRan) {}

  /** Text between two offsets, and whether its region starts there. */
  private record Stretch(int from, int to, CountedRegion region, boolean isEntry) {}

  private final Listing listing;
  private final SourceText source;
  private final List<Segment> segments;
  private final List<Lines> lines;
  private final int last;
  private final Map<Integer, List<NamedCondition>> conditions;
  private final Map<Integer, List<NamedDecision>> decisions;
  private final Map<Integer, List<UntestedCondition>> untested;
  private final Map<Integer, List<Listing.Link>> instantiations;

  // How far it has come.
  private int line;
  private int nextSegment;
  private int nextLines;
  private @Nullable CountedRegion regionAbove;
  private String remarkAbove = "";

  public SourceRows(Listing listing) {
    this.listing = listing;
    this.source = listing.source();
    this.segments = listing.segments();
    this.lines = listing.lines();
    this.last = listing.last();
    this.line = listing.first() - 1;
    this.conditions = listing.conditions().stream().collect(groupingBy(NamedCondition::line));
    this.decisions = listing.decisions().stream().collect(groupingBy(NamedDecision::line));
    this.untested = listing.untested().stream().collect(groupingBy(UntestedCondition::line));
    this.instantiations = listing.instantiations().stream().collect(groupingBy(Listing.Link::line));
  }

  public boolean hasNext() {
    return line < last;
  }

  public int remaining() {
    return last - line;
  }

  public Row next() {
    line++;
    while (nextLines < lines.size() && lines.get(nextLines).last() < line) {
      nextLines++;
    }
    boolean holdsCode = nextLines < lines.size() && lines.get(nextLines).first() <= line;
    Lines counted = holdsCode ? lines.get(nextLines) : null;
    CountedRegion region = counted == null ? null : counted.region();
    CountedRegion waveRegion = deservesWaves(region) ? region : null;
    boolean isLikeAbove =
        waveRegion != null && regionAbove != null && looksAlike(waveRegion, regionAbove);
    regionAbove = waveRegion;

    remarkAbove = isOutsideFunctions() ? "" : remarkAbove;
    String remark = counted == null ? remarkAbove : remarkOn(counted);
    boolean isNewRemark = !remark.equals(remarkAbove);
    remarkAbove = remark;

    List<Stretch> stretches = stretches(region);
    if (counted != null && !counted.isCounted()) {
      stretches = List.of();
    }
    return new Row(
        line,
        counted == null ? "" : counted.isCounted() ? heat(counted.count()) : "uncounted",
        counted == null
            ? ""
            : counted.status() == Status.UNKNOWN ? "?" : Words.grouped(counted.count()),
        isNewRemark ? remark : "",
        waveRegion,
        isLikeAbove,
        pieces(stretches),
        remark.equals(NEVER_RAN) ? List.of() : parts(stretches),
        conditions.getOrDefault(line, List.of()),
        decisions.getOrDefault(line, List.of()),
        untested.getOrDefault(line, List.of()),
        instantiations.getOrDefault(line, List.of()));
  }

  private String remarkOn(Lines counted) {
    if (!counted.isCounted()) {
      return Words.reason(counted.status());
    }
    return counted.count() == 0 ? NEVER_RAN : listing.isOfDiff() ? "changed" : "";
  }

  /**
   * At the start of the line. Skipped text, such as a comment in a function, starts as an entry.
   */
  private boolean isOutsideFunctions() {
    Segment before = nextSegment == 0 ? null : segments.get(nextSegment - 1);
    return before == null || (before.region() == null && !before.isEntry());
  }

  private String heat(long count) {
    double heat = Math.log((double) count) / Math.log((double) Math.max(2, listing.highestCount()));
    return count == 0
        ? "missed"
        : "h" + (1 + Math.round(Math.min(1, heat) * (Site.HEAT_LEVELS - 1)));
  }

  /** A closing brace is not worth the figures of the block around it. */
  private boolean deservesWaves(@Nullable CountedRegion region) {
    return listing.showsWaves()
        && region != null
        && region.count() > 0
        && region.kind() != Kind.GAP
        && !source.excerptOfLine(line).equals("}");
  }

  private static boolean looksAlike(CountedRegion a, CountedRegion b) {
    Waves ofA = a.waves();
    Waves ofB = b.waves();
    if (ofA == null || ofB == null) {
      return a.count() == b.count() && ofA == null && ofB == null;
    }
    return a.count() == b.count()
        && ofA.inFullWaves() == ofB.inFullWaves()
        && ofA.waves() == ofB.waves();
  }

  /** The text of this line that never ran or has other figures than it. Neighbours are joined. */
  private List<Stretch> stretches(@Nullable CountedRegion ofLine) {
    List<Stretch> stretches = new ArrayList<>();
    int lineEnd = source.offset(line, Position.END_OF_LINE);
    int from = source.offset(line, 1);
    for (int first = nextSegment; ; nextSegment++) {
      Segment segment = nextSegment == 0 ? null : segments.get(nextSegment - 1);
      CountedRegion region = segment == null ? null : segment.region();
      long next =
          nextSegment < segments.size() ? segments.get(nextSegment).start() : Long.MAX_VALUE;
      boolean isLast = Position.line(next) > line;
      int to = isLast ? lineEnd : Math.max(from, source.offset(line, Position.column(next)));
      int start = source.skipBlanks(from, to);
      if (segment != null && region != null && standsOut(region, ofLine)) {
        Stretch before = stretches.isEmpty() ? null : stretches.get(stretches.size() - 1);
        if (before != null && before.to == from && looksAlike(before.region, region)) {
          stretches.set(stretches.size() - 1, new Stretch(before.from, to, region, before.isEntry));
        } else if (start < to) {
          stretches.add(new Stretch(start, to, region, nextSegment > first && segment.isEntry()));
        }
      }
      if (isLast) {
        return stretches;
      }
      from = to;
    }
  }

  private List<Piece> pieces(List<Stretch> stretches) {
    List<Piece> pieces = new ArrayList<>();
    int from = source.offset(line, 1);
    for (Stretch stretch : stretches) {
      if (stretch.region.count() == 0) {
        pieces.add(new Piece(source.text(from, stretch.from), false));
        pieces.add(new Piece(source.text(stretch.from, stretch.to), true));
        from = stretch.to;
      }
    }
    pieces.add(new Piece(source.text(from, source.offset(line, Position.END_OF_LINE)), false));
    return pieces;
  }

  /** Code that ran and only goes on here has its figures further up. */
  private List<Part> parts(List<Stretch> stretches) {
    List<Part> parts = new ArrayList<>();
    for (Stretch stretch : stretches) {
      String code = source.text(stretch.from, stretch.to).strip();
      boolean neverRan = stretch.region.count() == 0;
      if ((neverRan || stretch.isEntry) && needsNote(code, stretch.region)) {
        parts.add(new Part(code, describe(stretch.region), neverRan));
      }
    }
    return parts;
  }

  private static boolean standsOut(CountedRegion region, @Nullable CountedRegion ofLine) {
    return region.kind() != Kind.GAP
        && region.isKnown()
        && (region.count() == 0 || ofLine == null || !looksAlike(region, ofLine));
  }

  /**
   * The two sides of a condition already tell how often it was evaluated, but not in what waves.
   */
  private boolean needsNote(String text, CountedRegion region) {
    return SourceText.isStatement(text)
        && ((region.count() > 0 && region.waves() != null)
            || conditions.getOrDefault(line, List.of()).stream()
                .noneMatch(condition -> condition.name().code().equals(text)));
  }

  private String describe(CountedRegion region) {
    String count = Words.grouped(region.count()) + "×";
    Waves waves = region.waves();
    if (region.count() == 0) {
      return NEVER_RAN;
    } else if (waves == null) {
      return listing.showsWaves() ? count + ", waves " + Words.NOT_MEASURED : count;
    }
    String lanes = waves.wavesCounted() ? ", " + Words.lanes(waves) + " lanes" : "";
    return count + ", " + Words.fullShare(waves) + " in full waves" + lanes;
  }
}
