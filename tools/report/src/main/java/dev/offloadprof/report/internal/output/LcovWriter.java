package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Progress;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.Parallel;
import dev.offloadprof.report.internal.model.Branch;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes the tracefile that {@code llvm-cov export -format=lcov} would. */
public final class LcovWriter {
  private final TextSink out;

  private LcovWriter(TextSink out) {
    this.out = out;
  }

  public static void write(Coverage coverage, OutputStream stream, Progress progress)
      throws IOException {
    List<FileCoverage> files = coverage.files();
    ByteArrayOutputStream[] records = new ByteArrayOutputStream[files.size()];
    Parallel.forEach(
        "Writing files",
        files.size(),
        progress,
        index -> {
          records[index] = new ByteArrayOutputStream();
          new LcovWriter(new TextSink(records[index])).record(files.get(index));
        });
    for (ByteArrayOutputStream record : records) {
      record.writeTo(stream);
    }
  }

  private void record(FileCoverage file) throws IOException {
    out.ascii("SF:").append(Words.printable(file.path())).ascii('\n');
    functions(file);
    totals("FN", file.summary().of(Metric.FUNCTION));
    for (Lines lines : file.lines()) {
      lines(lines);
    }
    branches(file);
    totals("BR", file.summary().of(Metric.BRANCH));
    totals("L", file.summary().of(Metric.LINE));
    out.ascii("end_of_record\n").flush();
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
    out.next().ascii(tag).number(number).ascii(',').append(name).ascii('\n');
  }

  private void lines(Lines lines) throws IOException {
    for (int line = lines.first(); line <= lines.last(); line++) {
      out.next().ascii("DA:").number(line).ascii(',').number(lines.count()).ascii('\n');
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
    TextSink text = out.next().ascii("BRDA:").number(branch.line());
    text.ascii(',').number(pair).ascii(',').number(side).ascii(',');
    if (branch.sidesTaken() == 0) {
      text.ascii("-\n");
    } else {
      text.number(count).ascii('\n');
    }
  }

  private void totals(String tag, Ratio ratio) throws IOException {
    out.next().ascii(tag).ascii("F:").number(ratio.total()).ascii('\n');
    out.next().ascii(tag).ascii("H:").number(ratio.covered()).ascii('\n');
  }
}
