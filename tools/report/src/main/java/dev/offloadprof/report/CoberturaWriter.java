package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.Signed;
import dev.offloadprof.report.internal.output.Words;
import dev.offloadprof.report.internal.output.XmlOutput;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.xml.stream.XMLStreamException;

/** Writes Cobertura's XML: a folder is a package, and a source file a class. */
final class CoberturaWriter {
  private static final String TOP_FOLDER = ".";

  private final XmlOutput xml;
  private final CommonFolder root;

  private CoberturaWriter(XmlOutput xml, CommonFolder root) {
    this.xml = xml;
    this.root = root;
  }

  static void write(Coverage coverage, Writer out) throws IOException {
    XmlOutput.write(
        out, coverage.notes(), xml -> new CoberturaWriter(xml, coverage.root()).document(coverage));
  }

  private void document(Coverage coverage) throws XMLStreamException {
    xml.start("coverage");
    rates(coverage::total);
    xml.attribute("lines-covered", coverage.total(Metric.LINE).covered());
    xml.attribute("lines-valid", coverage.total(Metric.LINE).total());
    xml.attribute("branches-covered", coverage.total(Metric.BRANCH).covered());
    xml.attribute("branches-valid", coverage.total(Metric.BRANCH).total());
    xml.attribute("version", "offloadprof");
    xml.attribute("timestamp", System.currentTimeMillis());
    xml.start("sources");
    xml.text("source", root.prefix().isEmpty() ? TOP_FOLDER : root.prefix());
    xml.end();

    Map<String, List<FileCoverage>> folders = new TreeMap<>();
    for (FileCoverage file : coverage.files()) {
      String name = root.shortName(file.path());
      String folder = name.contains("/") ? name.substring(0, name.lastIndexOf('/')) : TOP_FOLDER;
      folders.computeIfAbsent(folder, absent -> new ArrayList<>()).add(file);
    }
    if (folders.isEmpty()) {
      // A diff may touch no kernel, and Jenkins refuses a file without a package.
      folders.put(TOP_FOLDER, List.of());
    }
    xml.start("packages");
    for (Map.Entry<String, List<FileCoverage>> folder : folders.entrySet()) {
      folder(folder.getKey(), folder.getValue());
    }
    xml.end();
    xml.end();
  }

  private void folder(String name, List<FileCoverage> files) throws XMLStreamException {
    xml.start("package");
    xml.attribute("name", name.replace('/', '.'));
    rates(metric -> files.stream().map(file -> file.total(metric)).reduce(Ratio.NONE, Ratio::plus));
    xml.start("classes");
    for (FileCoverage file : files) {
      xml.start("class");
      xml.attribute("name", root.shortName(file.path()));
      xml.attribute("filename", root.shortName(file.path()));
      rates(file::total);
      methods(file);
      lines(file);
      xml.end();
    }
    xml.end();
    xml.end();
  }

  /**
   * Jenkins refuses two methods of one name and signature. The copies of a static function are one
   * method, and namesakes elsewhere in the file have their line for a signature.
   */
  private void methods(FileCoverage file) throws XMLStreamException {
    Map<String, List<FunctionCoverage>> byName = new LinkedHashMap<>();
    for (FunctionCoverage function : file.functions()) {
      byName
          .computeIfAbsent(Words.printable(function.name()), absent -> new ArrayList<>(1))
          .add(function);
    }
    xml.start("methods");
    for (Map.Entry<String, List<FunctionCoverage>> namesakes : byName.entrySet()) {
      Map<Integer, List<FunctionCoverage>> byLine = new TreeMap<>();
      for (FunctionCoverage function : namesakes.getValue()) {
        byLine.computeIfAbsent(function.line(), absent -> new ArrayList<>(1)).add(function);
      }
      for (List<FunctionCoverage> copies : byLine.values()) {
        String signature = byLine.size() == 1 ? "" : " at line " + copies.get(0).line();
        method(namesakes.getKey(), signature, copies);
      }
    }
    xml.end();
  }

  private void method(String name, String signature, List<FunctionCoverage> copies)
      throws XMLStreamException {
    Summary summary = new Summary();
    Definition.of(copies).forEach(definition -> summary.add(definition.summary()));
    xml.start("method");
    xml.attribute("name", name);
    xml.attribute("signature", signature);
    rates(summary::of);
    xml.start("lines");
    long count = copies.stream().mapToLong(FunctionCoverage::count).reduce(0, Signed::add);
    line(copies.get(0).line(), count, Ratio.NONE);
    xml.end();
    xml.end();
  }

  private void lines(FileCoverage file) throws XMLStreamException {
    BranchLines branches = BranchLines.agreeingWithCounts(file);
    xml.start("lines");
    for (LineCoverage line : file.lines()) {
      line(line.number(), line.count(), branches.sidesOn(line.number()));
    }
    xml.end();
  }

  private void line(int number, long hits, Ratio sides) throws XMLStreamException {
    xml.empty("line");
    xml.attribute("number", number);
    // Jenkins reads an int, and takes a larger number for 0.
    xml.attribute("hits", Math.min(hits, Integer.MAX_VALUE));
    xml.attribute("branch", sides.total() > 0);
    if (sides.total() > 0) {
      long percent = 100 * sides.covered() / sides.total();
      xml.attribute(
          "condition-coverage", percent + "% (" + sides.covered() + "/" + sides.total() + ")");
    }
  }

  private void rates(Function<Metric, Ratio> totals) throws XMLStreamException {
    xml.attribute("line-rate", rate(totals.apply(Metric.LINE)));
    xml.attribute("branch-rate", rate(totals.apply(Metric.BRANCH)));
    xml.attribute("complexity", 0);
  }

  private static String rate(Ratio ratio) {
    if (ratio.total() == 0) {
      return "1.0000";
    }
    return BigDecimal.valueOf(ratio.covered())
        .divide(BigDecimal.valueOf(ratio.total()), 4, RoundingMode.DOWN)
        .toPlainString();
  }
}
