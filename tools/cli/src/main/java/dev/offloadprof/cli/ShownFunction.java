package dev.offloadprof.cli;

import dev.offloadprof.format.internal.Unsigned;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.Uniformity;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.report.Symbols;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A function with the figures by which {@code show} ranks it. All are unsigned.
 *
 * @param total the sum of its counts
 * @param divergent the part counted in partial waves; where only marks are known, as in an indexed
 *     profile, the counts marked divergent
 * @param measured the part of {@code total} that {@code divergent} is out of
 */
record ShownFunction(
    FunctionProfile profile, String name, long total, long divergent, long measured) {

  static ShownFunction of(FunctionProfile function) {
    WaveCounts waves = function.waveCounts().orElse(null);
    long total = 0;
    long divergent = 0;
    long measured = 0;
    for (int i = 0; i < function.counts().length; i++) {
      long count = function.counts()[i];
      total = Unsigned.add(total, count);
      if (waves != null) {
        divergent = Unsigned.add(divergent, waves.divergent(i));
        measured = Unsigned.add(measured, waves.total()[i]);
      } else if (function.hasUniformity()) {
        divergent =
            Unsigned.add(divergent, function.uniformity(i) == Uniformity.DIVERGENT ? count : 0);
        measured = total;
      }
    }
    return new ShownFunction(
        function, Symbols.demangle(function.name()), total, divergent, measured);
  }

  static List<ShownFunction> hottest(List<ShownFunction> functions, int limit) {
    return ranked(functions, ShownFunction::total, limit);
  }

  static List<ShownFunction> mostDivergent(List<ShownFunction> functions, int limit) {
    return ranked(functions, ShownFunction::divergent, limit);
  }

  /** "U", "D", or nothing where uniformity was not measured. */
  String mark(int counter) {
    return switch (profile.uniformity(counter)) {
      case UNIFORM -> "U";
      case DIVERGENT -> "D";
      case NOT_MEASURED -> "";
    };
  }

  private static List<ShownFunction> ranked(
      List<ShownFunction> functions, ToLongFunction<ShownFunction> figure, int limit) {
    return functions.stream()
        .filter(function -> figure.applyAsLong(function) != 0)
        .sorted(Comparator.comparing(figure::applyAsLong, (a, b) -> Long.compareUnsigned(b, a)))
        .limit(limit)
        .toList();
  }
}
