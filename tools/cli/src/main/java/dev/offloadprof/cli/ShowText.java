package dev.offloadprof.cli;

import dev.offloadprof.format.internal.Unsigned;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** The output of {@code show} for people. The rankings come last, so that they stay in view. */
final class ShowText {
  private static final int LINE_WIDTH = 100;
  private static final String COUNTS = "  counts:";

  private final PrintWriter out;
  private final int top;

  ShowText(PrintWriter out, int top) {
    this.out = out;
    this.top = top;
  }

  void print(List<ShowCommand.Shown> kinds) {
    for (int i = 0; i < kinds.size(); i++) {
      out.print(i == 0 ? "" : "\n");
      print(kinds.get(i).profile(), kinds.get(i).functions());
    }
  }

  private void print(MergedProfile profile, List<ShownFunction> functions) {
    line(ProfileWords.summary(profile));
    line(
        profile.hasUniformity()
            ? "U: at least 90% of the count came from full waves. D: divergent."
            : "Uniformity was not measured.");
    functions.forEach(this::printFunction);
    printRankings(profile, functions);
  }

  /** Without each function's counts. */
  void printSummary(ShowCommand.Shown kind) {
    line(ProfileWords.summary(kind.profile()));
    printRankings(kind.profile(), kind.functions());
  }

  private void printRankings(MergedProfile profile, List<ShownFunction> functions) {
    long sum = sum(profile);
    printRanking(
        "Hottest functions, by the sum of their counts:",
        ShownFunction.hottest(functions, top),
        ShownFunction::total,
        function -> sum);
    boolean marksOnly = functions.stream().allMatch(f -> f.profile().waveCounts().isEmpty());
    printRanking(
        "Most divergent functions, by their counts "
            + (marksOnly ? "marked D:" : "in partial waves:"),
        ShownFunction.mostDivergent(functions, top),
        ShownFunction::divergent,
        ShownFunction::measured);
  }

  private void printFunction(ShownFunction function) {
    FunctionProfile profile = function.profile();
    line("");
    line(function.name().replace('\n', '?'));
    line("  hash:   0x" + HexFormat.of().toHexDigits(profile.hash()));
    StringBuilder counts = new StringBuilder(COUNTS);
    for (int i = 0; i < profile.counts().length; i++) {
      String count = " " + Long.toUnsignedString(profile.counts()[i]) + function.mark(i);
      if (counts.length() + count.length() > LINE_WIDTH) {
        line(counts.toString());
        counts = new StringBuilder(" ".repeat(COUNTS.length()));
      }
      counts.append(count);
    }
    line(counts.toString());
    if (profile.bitmap().length > 0) {
      line("  bitmap: " + HexFormat.ofDelimiter(" ").formatHex(profile.bitmap()));
    }
  }

  private void printRanking(
      String title,
      List<ShownFunction> ranked,
      ToLongFunction<ShownFunction> part,
      ToLongFunction<ShownFunction> whole) {
    if (ranked.isEmpty()) {
      return;
    }
    line("");
    line(title);
    int width = Long.toUnsignedString(part.applyAsLong(ranked.get(0))).length();
    for (ShownFunction function : ranked) {
      long count = part.applyAsLong(function);
      double percent =
          100 * Unsigned.toDouble(count) / Unsigned.toDouble(whole.applyAsLong(function));
      line(
          String.format(
              Locale.ROOT,
              "  %" + width + "s  %5.1f%%  %s",
              Long.toUnsignedString(count),
              percent,
              function.name().replace('\n', '?')));
    }
  }

  private static long sum(MergedProfile profile) {
    return profile.sourceFunctions().stream()
        .flatMapToLong(function -> Arrays.stream(function.counts()))
        .reduce(0, Unsigned::add);
  }

  /** Not println, which would flush each line. */
  private void line(String text) {
    out.print(Terminal.printable(text) + '\n');
  }
}
