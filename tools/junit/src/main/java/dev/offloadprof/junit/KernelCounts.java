package dev.offloadprof.junit;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.FunctionCounts;
import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.Snapshot;
import dev.offloadprof.report.Symbols;
import java.util.List;

/**
 * What the device has counted since this test began, its {@code @BeforeEach} methods included.
 *
 * <p>Each call reads the device anew and does not wait for kernels, so synchronise first. A
 * question that has no answer fails the test: a kernel that is not loaded, a line without code, a
 * device that cannot be read. A misspelt name therefore never passes for "did not run".
 */
public final class KernelCounts {
  private static final int MOST_NAMES_SHOWN = 20;

  private final OffloadProfiler profiler;
  private final Snapshot start;

  KernelCounts(OffloadProfiler profiler) {
    this.profiler = profiler;
    this.start = profiler.snapshot();
  }

  /** Every counter, for what the other methods do not cover. */
  public Snapshot snapshot() {
    Snapshot now = profiler.snapshot();
    for (Snapshot snapshot : List.of(start, now)) {
      if (!snapshot.problems().isEmpty()) {
        throw new AssertionError(
            "This test's device counts are unknown: " + String.join(" ", snapshot.problems()));
      }
    }
    return now.minus(start);
  }

  /**
   * Whether a kernel or device function ran.
   *
   * @param function the symbol, or the name in the source: {@code blas::scale} stands for every
   *     overload and instantiation, {@code blas::scale<float>} and {@code blas::scale(float*)} for
   *     fewer
   */
  public boolean ran(String function) {
    List<FunctionCounts> all = loadedCode().functions();
    List<FunctionCounts> named =
        all.stream().filter(candidate -> FunctionNames.match(function, candidate.name())).toList();
    if (named.isEmpty()) {
      throw new AssertionError(
          "The loaded code has no function '" + function + "'. It has: " + namesOf(all));
    }
    return named.stream().anyMatch(FunctionCounts::ran);
  }

  /**
   * How often GPU threads ran a line, as a report would show it. Needs a coverage build.
   *
   * @param file the source's name, with as many of its folders as tell it from the others
   */
  public long line(String file, int line) {
    return LineCounts.at(loadedCode(), file, line);
  }

  /** Fails unless the function {@link #ran}. */
  public void assertRan(String function) {
    require(ran(function), function + " did not run in this test.");
  }

  /** Fails if the function {@link #ran}. */
  public void assertDidNotRun(String function) {
    require(!ran(function), function + " ran in this test.");
  }

  /** Fails unless some thread ran the {@link #line}. */
  public void assertLineRan(String file, int line) {
    require(line(file, line) > 0, file + ":" + line + " did not run in this test.");
  }

  /** Fails if any thread ran the {@link #line}. */
  public void assertLineDidNotRun(String file, int line) {
    long count = line(file, line);
    require(count == 0, file + ":" + line + " ran " + count + " times in this test.");
  }

  private Snapshot loadedCode() {
    Snapshot snapshot = snapshot();
    require(
        !snapshot.functions().isEmpty(),
        "No instrumented kernel has been loaded. The profiler is " + profiler.status() + ".");
    return snapshot;
  }

  private static String namesOf(List<FunctionCounts> functions) {
    return functions.stream()
        .limit(MOST_NAMES_SHOWN)
        .map(function -> Symbols.demangle(function.name()))
        .collect(joining(", ", "", functions.size() > MOST_NAMES_SHOWN ? ", ..." : "."));
  }

  private static void require(boolean condition, String failure) {
    if (!condition) {
      throw new AssertionError(failure);
    }
  }
}
