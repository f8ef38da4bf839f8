package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.TruthTable;
import dev.offloadprof.report.internal.output.Words;
import dev.offloadprof.report.internal.source.Sources;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes a tracefile like that of {@code llvm-cov export -format=lcov}, but with records that agree
 * with each other, as genhtml 2 demands.
 */
final class LcovWriter {
  private final StringBuilder text = new StringBuilder();
  private final FileCoverage file;

  private LcovWriter(FileCoverage file) {
    this.file = file;
  }

  static void write(Coverage coverage, Writer out, boolean withMcdc) throws IOException {
    Sources sources = new Sources(coverage.run(), coverage.caller().options());
    int done = 0;
    for (FileCoverage file : coverage.files()) {
      if (file.total(Metric.LINE).total() > 0) {
        LcovWriter record = new LcovWriter(file);
        record.text.append("SF:").append(Words.printable(file.path())).append('\n');
        record.functions();
        record.linesAndBranches();
        if (withMcdc && !file.truthTables().isEmpty()) {
          record.decisions(new FileConditions(coverage, file, sources));
        }
        record.totals("L", file.total(Metric.LINE));
        out.append(record.text).append("end_of_record\n");
      }
      coverage.caller().progress().update("Writing files", ++done, coverage.files().size());
    }
  }

  private void functions() {
    LcovFunctions functions = new LcovFunctions(file);
    for (LcovFunctions.Entry function : functions.entries()) {
      entry("FN:", function.line()).append(function.name()).append('\n');
    }
    for (LcovFunctions.Entry function : functions.entries()) {
      entry("FNDA:", function.count()).append(function.name()).append('\n');
    }
    totals("FN", functions.total());
  }

  private void linesAndBranches() {
    for (LineCoverage line : file.lines()) {
      entry("DA:", line.number()).append(line.count()).append('\n');
    }
    BranchLines branches = BranchLines.agreeingWithCounts(file);
    Ratio sides = Ratio.NONE;
    for (Map.Entry<Integer, List<Branch>> line : branches.byLine().entrySet()) {
      if (branches.agrees(line.getKey())) {
        branches(line.getKey(), line.getValue());
        sides = sides.plus(branches.sidesOn(line.getKey()));
      }
    }
    totals("BR", sides);
  }

  private void branches(int line, List<Branch> branches) {
    for (int pair = 0; pair < branches.size(); pair++) {
      Branch branch = branches.get(pair);
      boolean wasEvaluated = branch.sides().covered() > 0;
      if (branch.canBeTrue()) {
        side(line, pair, 2 * pair, wasEvaluated ? Long.toString(branch.trueCount()) : "-");
      }
      if (branch.canBeFalse()) {
        side(line, pair, 2 * pair + 1, wasEvaluated ? Long.toString(branch.falseCount()) : "-");
      }
    }
  }

  private void side(int line, int pair, int side, String count) {
    entry("BRDA:", line).append(pair).append(',').append(side).append(',');
    text.append(count).append('\n');
  }

  /**
   * lcov tells the decisions of a line apart only by their sizes, so each line has one group. A
   * condition is covered in both senses or in none, if any instantiation proves it.
   */
  private void decisions(FileConditions conditions) {
    Map<Integer, Map<long[], TruthTable.Condition>> byLine = new TreeMap<>();
    for (TruthTable table : file.truthTables()) {
      for (TruthTable.Condition condition : table.conditions()) {
        if (!condition.isConstant()) {
          byLine
              .computeIfAbsent(table.region().line(), absent -> new TreeMap<>(Arrays::compare))
              .merge(condition.branch().place(), condition, (a, b) -> a.isIndependent() ? a : b);
        }
      }
    }
    Ratio senses = Ratio.NONE;
    for (Map.Entry<Integer, Map<long[], TruthTable.Condition>> line : byLine.entrySet()) {
      int index = 0;
      for (TruthTable.Condition condition : line.getValue().values()) {
        int proven = condition.isIndependent() ? 1 : 0;
        String name = Words.printable(conditions.nameOf(condition.branch()).toString());
        for (String sense : List.of(",t,", ",f,")) {
          entry("MCDC:", line.getKey()).append(line.getValue().size()).append(sense);
          text.append(proven + "," + index + "," + (name.isEmpty() ? index : name) + "\n");
        }
        senses = senses.plus(new Ratio(2L * proven, 2));
        index++;
      }
    }
    totals("MC", senses);
  }

  private StringBuilder entry(String tag, long firstField) {
    return text.append(tag).append(firstField).append(',');
  }

  private void totals(String tag, Ratio ratio) {
    text.append(tag + "F:" + ratio.total() + "\n" + tag + "H:" + ratio.covered() + "\n");
  }
}
