package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Work;
import java.util.Locale;

/** The figures of an {@link ExecutionProfile}, as every format shows them. */
public final class ProfileWords {
  private ProfileWords() {}

  public static String lanes(Work work) {
    if (!work.hasLanes()) {
      return work.instructions() == 0 ? "-" : "not sampled";
    }
    return String.format(Locale.ROOT, "%.1f", work.activeLanes());
  }

  /** From 0 to 1. */
  public static double shareOf(Work part, ExecutionProfile profile) {
    return (double) part.instructions() / Math.max(1, profile.total().instructions());
  }

  public static String share(Work part, ExecutionProfile profile) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * shareOf(part, profile));
  }

  public static String launches(ExecutionProfile.Function function) {
    return function.isKernel() ? Words.grouped(function.launches()) : "-";
  }

  /** The folder of its source files. The PTX of a function is in none. */
  public static CommonFolder rootOf(ExecutionProfile profile) {
    return CommonFolder.of(profile.sources().stream().map(ExecutionProfile.File::path).toList());
  }

  public static String place(ExecutionProfile.Line line, CommonFolder root) {
    return root.shortName(line.file().path()) + ":" + line.number();
  }
}
