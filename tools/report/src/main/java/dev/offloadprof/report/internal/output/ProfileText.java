package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Ranking;
import dev.offloadprof.report.internal.model.Work;
import dev.offloadprof.report.internal.names.Demangler;
import java.util.ArrayList;
import java.util.List;

/** An {@link ExecutionProfile} as tables for a terminal. */
public final class ProfileText {
  private static final int LONGEST_NAME = 100;

  private ProfileText() {}

  public static List<String> whole(ExecutionProfile profile) {
    List<String> text = new ArrayList<>(profile.notes());
    text.addAll(text.isEmpty() ? List.of() : List.of(""));
    text.addAll(functions(profile, Integer.MAX_VALUE, Integer.MAX_VALUE));
    text.addAll(hottestLines(profile));
    text.addAll(divergence(profile));
    return text;
  }

  /** The busiest few functions. */
  public static List<String> summary(ExecutionProfile profile, int count) {
    return functions(profile, count, LONGEST_NAME);
  }

  private static List<String> functions(ExecutionProfile profile, int count, int longestName) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("", "Launches", "Threads", "Instructions", "Active lanes", "Kernel or function"));
    int ran = 0;
    for (ExecutionProfile.Function function : profile.functions()) {
      if (function.threads() > 0 && ran++ < count) {
        String name = Demangler.demangle(function.symbol());
        rows.add(
            List.of(
                "",
                function.isKernel() ? Words.grouped(function.launches()) : "-",
                Words.grouped(function.threads()),
                Words.grouped(function.work().instructions()),
                function.work().lanesText(),
                name.length() > longestName ? name.substring(0, longestName) + "..." : name));
      }
    }
    List<String> text = new ArrayList<>(ran == 0 ? List.of() : TextTable.lines(rows));
    if (ran > count || ran < profile.functions().size()) {
      text.add(ran + " of " + profile.functions().size() + " kernels and functions ran.");
    }
    return text;
  }

  private static List<String> divergence(ExecutionProfile profile) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "Where divergence costs most", Ranking.IDLE_WORK, "Instructions", "Active lanes", ""));
    for (ExecutionProfile.Line line : profile.mostDivergentLines()) {
      Work work = line.work();
      rows.add(
          List.of(
              profile.root().place(line.file().path(), line.number()),
              Words.grouped(work.idleWork()),
              Words.grouped(work.instructions()),
              work.lanesText(),
              ""));
    }
    List<String> text = new ArrayList<>(List.of(""));
    text.addAll(TextTable.lines(rows));
    text.add(Work.IDLE_EXPLANATION);
    return rows.size() == 1 ? List.of() : text;
  }

  private static List<String> hottestLines(ExecutionProfile profile) {
    List<ExecutionProfile.Line> lines = profile.hottestLines();
    if (lines.isEmpty()) {
      return List.of();
    }
    CommonFolder root = profile.root();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Hottest lines", "Instructions", "Share", "Active lanes", ""));
    for (ExecutionProfile.Line line : lines) {
      Work work = line.work();
      rows.add(
          List.of(
              root.place(line.file().path(), line.number()),
              Words.grouped(work.instructions()),
              work.percentOf(profile.total()),
              work.lanesText(),
              ""));
    }
    List<String> text = new ArrayList<>(List.of(""));
    text.addAll(TextTable.lines(rows));
    return text;
  }
}
