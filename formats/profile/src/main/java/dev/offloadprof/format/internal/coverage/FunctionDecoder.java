package dev.offloadprof.format.internal.coverage;

import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.coverage.Region.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Decodes the mapping of one function. */
final class FunctionDecoder {
  private static final int MAX_LINE = 10_000_000;
  private static final int MAX_COUNTERS = 1 << 20;
  private static final int MAX_EXPRESSIONS = 1 << 20;
  private static final int MAX_REGIONS = 1 << 20;
  private static final int MAX_MACRO_DEPTH = 1000;
  private static final int MAX_CONDITIONS = 1024;

  // A region without a counter has its kind, or the file that it expands, in the counter's place.
  private static final int EXPANSION_BIT = 4;
  private static final int KIND_SHIFT = 3;
  private static final int CODE = 0;
  private static final int SKIPPED = 2;
  private static final int BRANCH = 4;
  private static final int DECISION = 5;
  private static final int CONDITION = 6;
  private static final long GAP_BIT = 1L << 31;
  private static final int SMALLEST_REGION_BYTES = 5;

  private static final int HEAP_PER_FUNCTION = 400;
  private static final int HEAP_PER_FILE = 16;
  private static final int HEAP_PER_EXPRESSION = 16;
  private static final int HEAP_PER_REGION = 80;

  private final Cursor in;
  private final HeapBudget heap;
  private final List<String> files;
  private final boolean[] expanded;
  private boolean[] isSum = {};
  private int counterCount;
  private int line;

  /** The regions as they are stored: those of file 0, then those of file 1, and so on. */
  private final List<Region> stored = new ArrayList<>();

  private final int[] firstOfFile;

  private FunctionDecoder(Cursor in, List<String> unitFiles, HeapBudget heap)
      throws MalformedException {
    this.in = in;
    this.heap = heap;
    int fileCount = limited(in.length(2), MAX_REGIONS, "macro uses");
    heap.spend(HEAP_PER_FUNCTION + (long) fileCount * HEAP_PER_FILE, 1, "its functions");
    files = new ArrayList<>(fileCount);
    for (int i = 0; i < fileCount; i++) {
      files.add(unitFiles.get(in.atMost(unitFiles.size() - 1, "a file index")));
    }
    expanded = new boolean[fileCount];
    firstOfFile = new int[fileCount + 1];
  }

  static FunctionMapping decode(
      String name, long nameRef, long hash, Cursor in, List<String> unitFiles, HeapBudget heap)
      throws MalformedException {
    return new FunctionDecoder(in, unitFiles, heap).decode(name, nameRef, hash);
  }

  private FunctionMapping decode(String name, long nameRef, long hash) throws MalformedException {
    isSum = new boolean[limited(in.length(2), MAX_EXPRESSIONS, "counter expressions")];
    heap.spend(isSum.length, HEAP_PER_EXPRESSION, "its counter expressions");
    int[] operands = new int[2 * isSum.length];
    for (int i = 0; i < operands.length; i++) {
      operands[i] = counter(in.unsigned());
    }
    for (int file = 0; file < files.size(); file++) {
      int count = in.length(SMALLEST_REGION_BYTES);
      firstOfFile[file + 1] = limited(stored.size() + count, MAX_REGIONS, "regions");
      heap.spend(count, HEAP_PER_REGION, "its regions");
      line = 0;
      for (int i = 0; i < count; i++) {
        stored.add(region(file));
      }
    }
    int mainFile = 0;
    while (mainFile < files.size() && expanded[mainFile]) {
      mainFile++;
    }
    if (mainFile == files.size() || firstOfFile[mainFile] == firstOfFile[mainFile + 1]) {
      throw new MalformedException("a function has no body");
    }
    return new FunctionMapping(
        name,
        nameRef,
        hash,
        Collections.unmodifiableList(files),
        mainFile,
        Collections.unmodifiableList(files.size() == 1 ? stored : inSourceOrder()),
        new Expressions(operands, isSum),
        counterCount);
  }

  private List<Region> inSourceOrder() throws MalformedException {
    List<Region> regions = new ArrayList<>(stored.size());
    for (int file = 0; file < files.size(); file++) {
      if (!expanded[file]) {
        append(file, 0, regions);
      }
    }
    if (regions.size() != stored.size()) {
      throw new MalformedException("a macro expands to itself");
    }
    return regions;
  }

  private void append(int file, int depth, List<Region> regions) throws MalformedException {
    limited(depth, MAX_MACRO_DEPTH, "nested macros");
    for (int i = firstOfFile[file]; i < firstOfFile[file + 1]; i++) {
      Region region = stored.get(i);
      int index = regions.size();
      regions.add(region);
      if (region.kind() == Kind.EXPANSION) {
        append(region.expandedFile(), depth + 1, regions);
        // An expansion stores no counter: it runs as often as the first region of the macro.
        if (regions.size() > index + 1) {
          regions.set(index, region.withCounter(regions.get(index + 1).counter()));
        }
      }
    }
  }

  private Region region(int file) throws MalformedException {
    Kind kind = Kind.CODE;
    int counter = Counter.ZERO;
    int falseCounter = Counter.ZERO;
    int expandedFile = -1;
    Region.Mcdc mcdc = null;

    long header = in.unsigned();
    int payload = (int) (header >>> KIND_SHIFT);
    if ((header & Counter.TAG_MASK) != 0) {
      counter = counter(header);
    } else if ((header & EXPANSION_BIT) != 0) {
      if (payload >= files.size() || expanded[payload]) {
        throw new MalformedException("a macro's body is missing or used twice");
      }
      kind = Kind.EXPANSION;
      expandedFile = payload;
      expanded[payload] = true;
    } else if (payload == SKIPPED) {
      kind = Kind.SKIPPED;
    } else if (payload == BRANCH || payload == CONDITION) {
      kind = Kind.BRANCH;
      counter = counter(in.unsigned());
      falseCounter = counter(in.unsigned());
      if (payload == CONDITION) {
        mcdc = new Region.Condition(conditions() - 1, conditions() - 1, conditions() - 1);
      }
    } else if (payload == DECISION) {
      kind = Kind.DECISION;
      mcdc =
          new Region.Decision(in.atMost(Integer.MAX_VALUE, "a bitmap index"), conditions(), false);
    } else if (payload != CODE) {
      throw new MalformedException("region kind " + payload + " is unknown");
    }

    line = limited(line + in.atMost(MAX_LINE, "a line number"), MAX_LINE, "lines");
    int startColumn = in.atMost(Position.END_OF_LINE, "a column");
    int endLine = limited(line + in.atMost(MAX_LINE, "a line count"), MAX_LINE, "lines");
    long endWord = in.unsigned();
    int endColumn = (int) (endWord & ~GAP_BIT);
    if ((endWord & GAP_BIT) != 0 && kind == Kind.CODE) {
      kind = Kind.GAP;
    }
    if (startColumn == 0 && endColumn == 0) {
      startColumn = 1;
      endColumn = Position.END_OF_LINE;
    }
    long start = Position.of(line, startColumn);
    long end = Position.of(endLine, endColumn);
    if (start > end || line == 0) {
      throw new MalformedException("the region at line " + line + " is no range of text");
    }
    return new Region(kind, file, start, end, counter, falseCounter, expandedFile, mcdc);
  }

  private int conditions() throws MalformedException {
    return in.atMost(MAX_CONDITIONS, "the number of conditions in a decision");
  }

  private int counter(long encoded) throws MalformedException {
    int counter = (int) encoded;
    int index = Counter.index(counter);
    if (Counter.isMeasured(counter)) {
      counterCount = Math.max(counterCount, limited(index + 1, MAX_COUNTERS, "counters"));
    } else if (!Counter.isExpression(counter)) {
      return Counter.ZERO;
    } else if (index < isSum.length) {
      // An expression does not store its operator; each reference to it does.
      isSum[index] = (counter & Counter.TAG_MASK) == Counter.TAG_SUM;
    } else {
      throw new MalformedException("counter expression " + index + " is missing");
    }
    return counter;
  }

  private static int limited(int count, int limit, String what) throws MalformedException {
    if (count > limit) {
      throw new MalformedException("a function is beyond the limit of " + limit + " " + what);
    }
    return count;
  }
}
