package dev.offloadprof.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The logic of lines.cu in Java, which counts the lines by the comments that they end in. */
public final class LinesOnCpu {
  public static final Path SOURCE =
      Toolchain.inProject("device-tests/suite/src/test/kernels/lines.cu");
  public static final List<String> KERNELS = List.of("calls", "loops", "conditions");
  public static final int N = 900;
  public static final int THREADS = 1024;

  private final Map<String, Long> lines =
      new TreeMap<>(Map.of("// never late", 0L, "// never case 7", 0L));

  /** Runs each of the kernels once. */
  public LinesOnCpu() {
    for (int i = 0; i < THREADS; i++) {
      callsAndConditions(i);
      loops(i);
    }
  }

  public Map<String, Long> lines() {
    return lines;
  }

  /** For each condition of a line, how often it was true and how often false. */
  public Map<String, List<Long>> branches() {
    return Map.of(
        "// or", List.of((long) THREADS - N, (long) N, 0L, (long) N),
        "// and", List.of(N / 2L, N / 2L, N / 6L, N / 3L),
        "// clamped test",
            List.of(
                lines.getOrDefault("// clamped high", 0L),
                lines.getOrDefault("// clamped low", 0L)),
        "while (true) {", List.of());
  }

  private void callsAndConditions(int i) {
    ran("calls");
    ran("calls test");
    if (i >= N) {
      ran("calls return");
      return;
    }
    clamp(i);
    clamp(i % 20);
    factor(i % 50);
    ran("early");
    ran("calls sum");
    ran(i % 6 == 0 ? "both" : "not both");
    ran(i % 4 == 0 ? "case 0" : "default");
  }

  private void loops(int i) {
    int x = i % 12;
    for (; x <= 9; x += 3) {
      ran("loops step");
    }
    ran("loops break");
    do {
      ran("loops do");
      boolean isOdd = --x % 2 != 0;
      ran(isOdd ? "loops continue" : "loops even");
      x -= isOdd ? 0 : 2;
    } while (x > 0);
  }

  private void clamp(int x) {
    ran("clamped");
    ran("clamped test");
    ran(x > 9 ? "clamped high" : "clamped low");
  }

  private void factor(int x) {
    ran("factor");
    for (int d = 2; ran("factor loop") && d < x; d++) {
      ran("factor test");
      if (x % d == 0) {
        ran("factor found");
        return;
      }
    }
    ran("factor prime");
  }

  private boolean ran(String line) {
    return lines.merge("// " + line, 1L, Long::sum) > 0;
  }
}
