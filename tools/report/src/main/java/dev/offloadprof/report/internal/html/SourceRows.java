package dev.offloadprof.report.internal.html;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Segment;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.Words;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through a source file line by line, and works out what to show beside and in each. */
public final class SourceRows {
  /**
   * A line. One that holds no code has no style and an empty count.
   *
   * @param waveRegion the region whose waves stand beside it, if any
   * @param isLikeAbove whether the line above has the same figures
   */
  public record Row(
      int line,
      @Nullable String style,
      String count,
      @Nullable CountedRegion waveRegion,
      boolean isLikeAbove,
      List<Piece> pieces,
      List<CountedRegion> innerRegions) {}

  /** Some text of a line, with its region if that never ran or has other figures than the line. */
  public record Piece(String text, @Nullable CountedRegion region) {}

  private final SourceText source;
  private final List<Segment> segments;
  private final List<Lines> lines;
  private final boolean showWaves;
  private final long hottest;

  // How far it has come.
  private int line;
  private int nextSegment;
  private int nextLines;
  private @Nullable CountedRegion regionAbove;

  public SourceRows(
      SourceText source, List<Segment> segments, List<Lines> lines, boolean showWaves) {
    this.source = source;
    this.segments = segments;
    this.lines = lines;
    this.showWaves = showWaves;
    this.hottest = lines.stream().mapToLong(Lines::count).reduce(2, Math::max);
  }

  public long hottest() {
    return hottest;
  }

  public int lastCounted() {
    return lines.isEmpty() ? 0 : lines.get(lines.size() - 1).last();
  }

  /** Null after the last line that has text or a count. */
  public @Nullable Row next() {
    if (++line > Math.max(lastCounted(), source.lineCount())) {
      return null;
    }
    while (nextLines < lines.size() && lines.get(nextLines).last() < line) {
      nextLines++;
    }
    boolean holdsCode = nextLines < lines.size() && lines.get(nextLines).first() <= line;
    Lines counted = holdsCode ? lines.get(nextLines) : null;
    CountedRegion region = counted == null ? null : counted.region();
    CountedRegion waveRegion = showWaves && deservesWaves(region) ? region : null;
    boolean isLikeAbove =
        waveRegion != null && regionAbove != null && looksAlike(waveRegion, regionAbove);
    regionAbove = waveRegion;
    int firstSegment = nextSegment;
    List<Piece> pieces = pieces(region);
    return new Row(
        line,
        counted == null ? null : heat(counted.count()),
        counted == null ? "" : Words.grouped(counted.count()),
        waveRegion,
        isLikeAbove,
        pieces,
        showWaves ? innerRegions(segments.subList(firstSegment, nextSegment), region) : List.of());
  }

  private String heat(long count) {
    double heat = Math.log((double) count) / Math.log((double) hottest);
    return count == 0 ? "missed" : "h" + (1 + Math.round(heat * (Site.HEAT_LEVELS - 1)));
  }

  /** A closing brace is not worth the figures of the block around it. */
  private boolean deservesWaves(@Nullable CountedRegion region) {
    return region != null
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

  /** Cuts a line where its text never ran, or has other figures than the line. */
  private List<Piece> pieces(@Nullable CountedRegion ofLine) {
    List<Piece> pieces = new ArrayList<>();
    int lineEnd = source.offset(line, Position.END_OF_LINE);
    int plainFrom = source.offset(line, 1);
    for (int from = plainFrom, to; ; from = to, nextSegment++) {
      CountedRegion region = nextSegment == 0 ? null : segments.get(nextSegment - 1).region();
      long next =
          nextSegment < segments.size() ? segments.get(nextSegment).start() : Long.MAX_VALUE;
      boolean isLast = Position.line(next) > line;
      to = isLast ? lineEnd : Math.max(from, source.offset(line, Position.column(next)));
      if (region != null && standsOut(region, ofLine) && source.skipBlanks(from, to) < to) {
        int start = region.count() == 0 ? source.skipBlanks(from, to) : from;
        pieces.add(new Piece(source.text(plainFrom, start), null));
        pieces.add(new Piece(source.text(start, to), region));
        plainFrom = to;
      }
      if (isLast) {
        pieces.add(new Piece(source.text(plainFrom, lineEnd), null));
        return pieces;
      }
    }
  }

  private static boolean standsOut(CountedRegion region, @Nullable CountedRegion ofLine) {
    return region.kind() != Kind.GAP
        && (region.count() == 0 || ofLine == null || !looksAlike(region, ofLine));
  }

  /** Regions that start and end on this line, and that its own figures do not describe. */
  private List<CountedRegion> innerRegions(List<Segment> onLine, @Nullable CountedRegion ofLine) {
    List<CountedRegion> inner = new ArrayList<>();
    for (Segment segment : onLine) {
      CountedRegion region = segment.region();
      if (region != null
          && segment.startsCode()
          && region.waves() != null
          && region.count() > 0
          && Position.line(region.end()) == Position.line(region.start())
          && standsOut(region, ofLine)) {
        inner.add(region);
      }
    }
    return inner;
  }

  public String describe(CountedRegion region) {
    String count = Words.grouped(region.count()) + "×";
    Waves waves = region.waves();
    if (waves == null) {
      return showWaves ? count + ", waves " + Words.NOT_MEASURED : count;
    }
    String lanes = waves.wavesCounted() ? ", " + Words.lanes(waves) + " lanes" : "";
    return count + ", " + Words.fullShare(waves) + " in full waves" + lanes;
  }
}
