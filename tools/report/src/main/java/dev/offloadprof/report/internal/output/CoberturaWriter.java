package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.Metric;
import dev.offloadprof.report.Ratio;
import dev.offloadprof.report.internal.model.Branch;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Lines;
import dev.offloadprof.report.internal.model.Summary;
import dev.offloadprof.report.internal.names.Demangler;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes Cobertura's XML: a folder is a package, and a source file a class. */
public final class CoberturaWriter {
  private final TextSink out;
  private final CommonFolder root;

  private CoberturaWriter(TextSink out, CommonFolder root) {
    this.out = out;
    this.root = root;
  }

  public static void write(Coverage coverage, TextSink out) throws IOException {
    new CoberturaWriter(out, CommonFolder.of(coverage.files())).document(coverage);
  }

  private void document(Coverage coverage) throws IOException {
    out.next().ascii("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (String device : coverage.run().devices) {
      comment("Device: " + device);
    }
    for (String caveat : coverage.run().caveats()) {
      comment(caveat);
    }
    out.next().ascii("<coverage");
    rates(coverage.summary());
    Ratio lines = coverage.summary().of(Metric.LINE);
    Ratio branches = coverage.summary().of(Metric.BRANCH);
    attribute("lines-covered", lines.covered());
    attribute("lines-valid", lines.total());
    attribute("branches-covered", branches.covered());
    attribute("branches-valid", branches.total());
    attribute("version", "offloadprof");
    attribute("timestamp", Instant.now().toEpochMilli());
    out.next()
        .ascii(">\n <sources><source>")
        .escaped(root.prefix().isEmpty() ? "." : root.prefix());
    out.next().ascii("</source></sources>\n <packages>\n");

    Map<String, List<FileCoverage>> folders = new TreeMap<>();
    for (FileCoverage file : coverage.files()) {
      String name = root.shortName(file);
      String folder = name.contains("/") ? name.substring(0, name.lastIndexOf('/')) : ".";
      folders.computeIfAbsent(folder, _ -> new ArrayList<>()).add(file);
    }
    for (Map.Entry<String, List<FileCoverage>> folder : folders.entrySet()) {
      folder(folder.getKey(), folder.getValue());
    }
    out.next().ascii(" </packages>\n</coverage>\n");
  }

  private void folder(String name, List<FileCoverage> files) throws IOException {
    Summary summary = new Summary();
    for (FileCoverage file : files) {
      summary.add(file.summary());
    }
    out.next().ascii("  <package");
    attribute("name", name.replace('/', '.'));
    rates(summary);
    out.next().ascii(">\n   <classes>\n");
    for (FileCoverage file : files) {
      out.next().ascii("    <class");
      attribute("name", root.shortName(file));
      attribute("filename", root.shortName(file));
      rates(file.summary());
      out.next().ascii(">\n     <methods>\n");
      for (FunctionCoverage function : file.functions()) {
        method(function);
      }
      out.next().ascii("     </methods>\n     <lines>\n");
      lines(file);
      out.next().ascii("     </lines>\n    </class>\n");
    }
    out.next().ascii("   </classes>\n  </package>\n");
  }

  private void method(FunctionCoverage function) throws IOException {
    out.next().ascii("      <method");
    attribute("name", Demangler.demangle(function.symbol()));
    attribute("signature", "");
    rates(function.summary());
    out.next().ascii("><lines><line");
    attribute("number", function.line());
    attribute("hits", function.count());
    out.next().ascii(" branch=\"false\"/></lines></method>\n");
  }

  private void lines(FileCoverage file) throws IOException {
    Map<Integer, Ratio> sidesByLine = new HashMap<>();
    for (Branch branch : file.branches()) {
      sidesByLine.merge(
          branch.line(),
          new Ratio(branch.sidesTaken(), branch.sides()),
          (a, b) -> new Ratio(a.covered() + b.covered(), a.total() + b.total()));
    }
    for (Lines lines : file.lines()) {
      for (int line = lines.first(); line <= lines.last(); line++) {
        Ratio sides = sidesByLine.get(line);
        out.next().ascii("      <line");
        attribute("number", line);
        attribute("hits", lines.count());
        attribute("branch", sides != null);
        if (sides != null) {
          long percent = 100 * sides.covered() / sides.total();
          attribute(
              "condition-coverage", percent + "% (" + sides.covered() + "/" + sides.total() + ")");
        }
        out.next().ascii("/>\n");
      }
    }
  }

  private void comment(String text) throws IOException {
    // Two hyphens would end it.
    String safe = Words.printable(text).replaceAll("-+", "-");
    out.next().ascii("<!-- ").append(safe).append(" -->\n");
  }

  private void rates(Summary summary) throws IOException {
    attribute("line-rate", rate(summary.of(Metric.LINE)));
    attribute("branch-rate", rate(summary.of(Metric.BRANCH)));
    attribute("complexity", 0);
  }

  private static String rate(Ratio ratio) {
    if (ratio.total() == 0) {
      return "1.0000";
    }
    return BigDecimal.valueOf(ratio.covered())
        .divide(BigDecimal.valueOf(ratio.total()), 4, RoundingMode.DOWN)
        .toPlainString();
  }

  private void attribute(String name, Object value) throws IOException {
    out.next().ascii(' ').ascii(name).ascii("=\"").escaped(value.toString()).ascii('"');
  }
}
