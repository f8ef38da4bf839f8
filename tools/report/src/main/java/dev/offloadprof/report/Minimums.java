package dev.offloadprof.report;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The percentages that a check demands. */
final class Minimums {
  private final Map<Metric, Double> percentages = new EnumMap<>(Metric.class);

  Minimums(Map<Metric, Double> wanted, Coverage coverage) throws ReportException {
    percentages.putAll(wanted);
    for (Map.Entry<Metric, Double> each : percentages.entrySet()) {
      String metric = each.getKey().title();
      double minimum = each.getValue();
      if (!(minimum >= 0 && minimum <= 100)) {
        throw new IllegalArgumentException(
            "The minimum for " + metric + " must be from 0 to 100, not " + minimum + ".");
      } else if (minimum > 0 && minimum <= 1) {
        // JaCoCo's minimums are ratios, and one of those would pass nearly any coverage.
        coverage
            .caller()
            .warn(
                "The minimum for %s is only %s%%. Minimums are percentages: write 80, not 0.8."
                    .formatted(metric, plain(minimum)));
      }
    }
    if (percentages.getOrDefault(Metric.MCDC, 0.0) > 0 && !hasDecisions(coverage.whole())) {
      throw new ReportException(
          "The code has no MC/DC conditions to check. Build it with -fcoverage-mcdc, or drop"
              + " that minimum.");
    }
  }

  /** Those that a marker excludes also show that the code was built for MC/DC. */
  private static boolean hasDecisions(Coverage coverage) {
    return coverage.files().stream()
        .flatMap(file -> file.allBranches().stream())
        .anyMatch(branch -> branch.region().region().mcdc() != null);
  }

  /** One sentence for each total that is too low. */
  List<String> missedBy(String prefix, Function<Metric, Ratio> totals) {
    List<String> failures = new ArrayList<>();
    percentages.forEach(
        (metric, minimum) -> {
          Ratio total = totals.apply(metric);
          if (!total.reaches(minimum)) {
            failures.add(
                "%s%s: %s is below the minimum of %s%%"
                    .formatted(prefix, metric.title(), total, plain(minimum)));
          }
        });
    return failures;
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
