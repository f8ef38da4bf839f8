package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Adds up the copies of the texts in one file: the instantiations and builds of each function, and
 * the uses of each macro.
 *
 * <p>Copies that divide their text into the same regions add up region by region. Those that an
 * {@code #if} or {@code if constexpr} makes differ cannot: a region that only one has would hide
 * the counts of the others. They are flattened apart, and then added.
 */
public final class Copies {
  /** One function or macro. */
  private static final class Text {
    long start = Long.MAX_VALUE;
    long end;

    /** The regions of all copies, by the kinds and positions that each copy has. */
    final Map<List<Long>, List<CountedRegion>> byShape = new HashMap<>(2);

    /** An instantiation that was never compiled is one region, also over what it would discard. */
    List<List<CountedRegion>> shapes() {
      List<List<CountedRegion>> compiled = new ArrayList<>(byShape.values());
      compiled.removeIf(shape -> shape.stream().allMatch(this::isPlaceholder));
      return compiled.isEmpty() ? List.copyOf(byShape.values()) : compiled;
    }

    private boolean isPlaceholder(CountedRegion region) {
      return region.region().counter() == Counter.ZERO && region.end() == end;
    }

    List<Segment> segments() {
      return shapes().stream()
          .map(shape -> Segments.of(new ArrayList<>(shape.stream().map(Copies::widened).toList())))
          .reduce(Overlay::of)
          .orElseThrow();
    }
  }

  private final List<Text> texts = new ArrayList<>();

  // An #if may give a function two heads, or two ends.
  private final Map<Long, Text> byStart = new HashMap<>();
  private final Map<Long, Text> byEnd = new HashMap<>();

  /** Takes the regions that give one copy's text its counts; the first spans the others. */
  public void add(List<CountedRegion> copy, boolean isFunction) {
    long start = copy.get(0).start();
    long end = copy.stream().mapToLong(CountedRegion::end).max().orElseThrow();
    Text text = byStart.getOrDefault(start, isFunction ? byEnd.get(end) : null);
    if (text == null) {
      text = new Text();
      texts.add(text);
    }
    byStart.put(start, text);
    if (isFunction) {
      byEnd.put(end, text);
    }
    text.start = Math.min(text.start, start);
    text.end = Math.max(text.end, end);
    text.byShape.computeIfAbsent(shapeOf(copy), absent -> new ArrayList<>()).addAll(copy);
  }

  private static List<Long> shapeOf(List<CountedRegion> copy) {
    List<Long> shape = new ArrayList<>(2 * copy.size());
    for (CountedRegion region : copy) {
      shape.add(region.kind() == Kind.SKIPPED ? -region.start() : region.start());
      shape.add(region.kind() == Kind.CODE ? -region.end() : region.end());
    }
    return shape;
  }

  /** clang marks an empty line with an empty region, which would be lost in a sum. */
  private static CountedRegion widened(CountedRegion region) {
    if (region.start() < region.end()) {
      return region;
    }
    long end = Position.of(Position.line(region.start()), Position.END_OF_LINE);
    return region.moved(region.kind(), region.start(), end);
  }

  public List<Segment> segments() {
    if (texts.stream().allMatch(text -> text.shapes().size() == 1)) {
      List<CountedRegion> all = new ArrayList<>();
      texts.forEach(text -> text.shapes().forEach(all::addAll));
      return Segments.of(all);
    }
    // A lambda comes after the function that it stands in, and replaces that part of it.
    NavigableMap<Long, Segment> file = new TreeMap<>();
    texts.stream()
        .sorted(Comparator.comparingLong(text -> text.start))
        .forEach(text -> paint(text, file));
    return List.copyOf(file.values());
  }

  private static void paint(Text text, NavigableMap<Long, Segment> file) {
    Map.Entry<Long, Segment> around = file.floorEntry(text.end);
    file.putIfAbsent(
        text.end, new Segment(text.end, around == null ? null : around.getValue().region(), false));
    file.subMap(text.start, text.end).clear();
    for (Segment segment : text.segments()) {
      if (segment.start() < text.end) {
        file.put(segment.start(), segment);
      }
    }
  }
}
