package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.model.Branch;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Lines;
import java.io.IOException;

/** Writes the tracefile that {@code llvm-cov export -format=lcov} would. */
public final class LcovWriter {
  private final TextSink out;

  private LcovWriter(TextSink out) {
    this.out = out;
  }

  public static void write(Coverage coverage, TextSink out) throws IOException {
    LcovWriter writer = new LcovWriter(out);
    for (FileCoverage file : coverage.files()) {
      out.next().append("SF:").append(Words.printable(file.path())).append('\n');
      writer.functions(file);
      writer.totals("FN", file.summary().of(Metric.FUNCTION));
      for (Lines lines : Lines.of(file.segments())) {
        writer.lines(lines);
      }
      writer.branches(file);
      writer.totals("BR", file.summary().of(Metric.BRANCH));
      writer.totals("L", file.summary().of(Metric.LINE));
      out.next().append("end_of_record\n");
    }
  }

  private void functions(FileCoverage file) throws IOException {
    for (FunctionCoverage function : file.functions()) {
      function("FN:", function.line(), function);
    }
    for (FunctionCoverage function : file.functions()) {
      function("FNDA:", function.count(), function);
    }
  }

  private void function(String tag, long number, FunctionCoverage function) throws IOException {
    String name = Words.printable(function.name());
    out.next().append(tag).append(number).append(',').append(name).append('\n');
  }

  private void lines(Lines lines) throws IOException {
    for (int line = lines.first(); line <= lines.last(); line++) {
      out.next().append("DA:").append(line).append(',').append(lines.count()).append('\n');
    }
  }

  private void branches(FileCoverage file) throws IOException {
    int line = 0;
    int pair = 0;
    for (Branch branch : file.branchesAsInLlvmCov()) {
      pair = branch.line() == line ? pair + 1 : 0;
      line = branch.line();
      side(branch, pair, 2 * pair, branch.region().count());
      side(branch, pair, 2 * pair + 1, branch.region().falseCount());
    }
  }

  private void side(Branch branch, int pair, int side, long count) throws IOException {
    StringBuilder text = out.next().append("BRDA:").append(branch.line());
    text.append(',').append(pair).append(',').append(side).append(',');
    if (branch.sidesTaken() == 0) {
      text.append("-\n");
    } else {
      text.append(count).append('\n');
    }
  }

  private void totals(String tag, Ratio ratio) throws IOException {
    out.next().append(tag).append("F:").append(ratio.total()).append('\n');
    out.next().append(tag).append("H:").append(ratio.covered()).append('\n');
  }
}
