package dev.offloadprof.report.internal.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where optimised PTX spent its instructions. It says nothing of coverage: the compiler has merged,
 * copied and dropped lines.
 *
 * @param files sorted by path
 * @param functions the busiest first
 */
public record ExecutionProfile(List<File> files, List<Function> functions, Work total) {
  private static final int RANKED_LINES = 10;

  /**
   * A source file, or the PTX of a function that has no line information.
   *
   * @param lines those that have instructions
   */
  public record File(String path, boolean isPtx, SortedMap<Integer, Work> lines, Work work) {
    /** All the lines of a text this long, and those past its end that have instructions. */
    public int[] linesToShow(int lineCount) {
      IntStream pastTheEnd = lines.tailMap(lineCount + 1).keySet().stream().mapToInt(line -> line);
      return IntStream.concat(IntStream.rangeClosed(1, lineCount), pastTheEnd).toArray();
    }

    /** The numbers of its hottest lines. */
    public SortedSet<Integer> hotLines() {
      return lines.entrySet().stream()
          .filter(line -> line.getValue().instructions() > 0)
          .sorted(Comparator.comparingLong(line -> -line.getValue().instructions()))
          .limit(RANKED_LINES)
          .map(Map.Entry::getKey)
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  /**
   * A kernel or device function, without those that it calls.
   *
   * @param launches 0 unless it is a kernel
   * @param threads how many entered it
   */
  public record Function(
      String symbol, boolean isKernel, Line start, long launches, long threads, Work work) {}

  /** A line with its work. */
  public record Line(File file, int number, Work work) {}

  public boolean isEmpty() {
    return functions.isEmpty();
  }

  /** The files that are not the PTX of one function. */
  public List<File> sources() {
    return files.stream().filter(file -> !file.isPtx).toList();
  }

  public CommonFolder root() {
    return CommonFolder.of(sources().stream().map(File::path).toList());
  }

  public List<Line> hottestLines() {
    return rank(Work::instructions);
  }

  public List<Line> mostDivergentLines() {
    return rank(Work::idleWork);
  }

  private List<Line> rank(ToLongFunction<Work> cost) {
    List<Line> lines = new ArrayList<>();
    for (File file : files) {
      file.lines.forEach((number, work) -> lines.add(new Line(file, number, work)));
    }
    return lines.stream()
        .filter(line -> cost.applyAsLong(line.work) > 0)
        .sorted(Comparator.comparingLong((Line line) -> cost.applyAsLong(line.work)).reversed())
        .limit(RANKED_LINES)
        .toList();
  }

  /** What a reader must know of these figures. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (total.sampledShare() < 1) {
      notes.add(
          "Instructions are exact. Active lanes come from a sample of the workgroups, which executed "
              + Math.max(1, Math.min(99, Math.round(100 * total.sampledShare())))
              + "% of them.");
    }
    // A function of the math library has no lines even where the kernels have.
    if (functions.stream().anyMatch(function -> function.isKernel && function.start.file.isPtx)) {
      notes.add(
          "Kernels without line information are shown as PTX. For source lines, compile them with"
              + " nvcc -lineinfo, or clang -gline-tables-only.");
    }
    return notes;
  }
}
