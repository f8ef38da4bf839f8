package dev.offloadprof.report;

import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.Writer;

/** Writes the tracefile that {@code llvm-cov export -format=lcov} would. */
final class LcovWriter {
  private final StringBuilder text = new StringBuilder();

  private LcovWriter() {}

  static void write(Coverage coverage, Writer out) throws IOException {
    int done = 0;
    for (FileCoverage file : coverage.files()) {
      out.write(new LcovWriter().record(file));
      coverage.caller().progress().update("Writing files", ++done, coverage.files().size());
    }
  }

  private String record(FileCoverage file) {
    text.append("SF:").append(Words.printable(file.path())).append('\n');
    for (FunctionCoverage function : file.functions()) {
      entry("FN:", function.line()).append(Words.printable(function.lcovName())).append('\n');
    }
    for (FunctionCoverage function : file.functions()) {
      entry("FNDA:", function.count()).append(Words.printable(function.lcovName())).append('\n');
    }
    totals("FN", file.total(Metric.FUNCTION));
    for (LineCoverage line : file.lines()) {
      entry("DA:", line.number()).append(line.count()).append('\n');
    }
    branches(file);
    totals("BR", file.total(Metric.BRANCH));
    totals("L", file.total(Metric.LINE));
    return text.append("end_of_record\n").toString();
  }

  private void branches(FileCoverage file) {
    int line = 0;
    int pair = 0;
    for (Branch branch : file.branches()) {
      pair = branch.line() == line ? pair + 1 : 0;
      line = branch.line();
      side(branch, pair, 2 * pair, branch.trueCount());
      side(branch, pair, 2 * pair + 1, branch.falseCount());
    }
  }

  private void side(Branch branch, int pair, int side, long count) {
    entry("BRDA:", branch.line()).append(pair).append(',').append(side).append(',');
    text.append(branch.sides().covered() == 0 ? "-" : Long.toString(count)).append('\n');
  }

  private StringBuilder entry(String tag, long firstField) {
    return text.append(tag).append(firstField).append(',');
  }

  private void totals(String tag, Ratio ratio) {
    text.append(tag + "F:" + ratio.total() + "\n" + tag + "H:" + ratio.covered() + "\n");
  }
}
