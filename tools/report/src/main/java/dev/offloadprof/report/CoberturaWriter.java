package dev.offloadprof.report;

import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Writes Cobertura's XML: a folder is a package, and a source file a class. */
final class CoberturaWriter {
  private final XMLStreamWriter xml;
  private final CommonFolder root;
  private int depth;

  private CoberturaWriter(XMLStreamWriter xml, CommonFolder root) {
    this.xml = xml;
    this.root = root;
  }

  static void write(Coverage coverage, Writer out) throws IOException {
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      new CoberturaWriter(xml, coverage.root()).document(coverage);
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  private void document(Coverage coverage) throws XMLStreamException {
    xml.writeStartDocument("UTF-8", "1.0");
    for (String device : coverage.devices()) {
      comment("Device: " + device);
    }
    for (String caveat : coverage.caveats()) {
      comment(caveat);
    }
    start("coverage");
    rates(coverage::total);
    attribute("lines-covered", coverage.total(Metric.LINE).covered());
    attribute("lines-valid", coverage.total(Metric.LINE).total());
    attribute("branches-covered", coverage.total(Metric.BRANCH).covered());
    attribute("branches-valid", coverage.total(Metric.BRANCH).total());
    attribute("version", "offloadprof");
    attribute("timestamp", System.currentTimeMillis());
    start("sources");
    xml.writeStartElement("source");
    xml.writeCharacters(root.prefix().isEmpty() ? "." : Words.forMarkup(root.prefix()));
    xml.writeEndElement();
    end();

    Map<String, List<FileCoverage>> folders = new TreeMap<>();
    for (FileCoverage file : coverage.files()) {
      String name = root.shortName(file.path());
      String folder = name.contains("/") ? name.substring(0, name.lastIndexOf('/')) : ".";
      folders.computeIfAbsent(folder, absent -> new ArrayList<>()).add(file);
    }
    start("packages");
    for (Map.Entry<String, List<FileCoverage>> folder : folders.entrySet()) {
      folder(folder.getKey(), folder.getValue());
    }
    end();
    end();
    newLine();
    xml.flush();
  }

  private void folder(String name, List<FileCoverage> files) throws XMLStreamException {
    start("package");
    attribute("name", name.replace('/', '.'));
    rates(metric -> files.stream().map(file -> file.total(metric)).reduce(Ratio.NONE, Ratio::plus));
    start("classes");
    for (FileCoverage file : files) {
      start("class");
      attribute("name", root.shortName(file.path()));
      attribute("filename", root.shortName(file.path()));
      rates(file::total);
      methods(file);
      lines(file);
      end();
    }
    end();
    end();
  }

  private void methods(FileCoverage file) throws XMLStreamException {
    start("methods");
    for (FunctionCoverage function : file.functions()) {
      start("method");
      attribute("name", function.name());
      attribute("signature", "");
      rates(function::total);
      start("lines");
      line(function.line(), function.count(), Ratio.NONE);
      end();
      end();
    }
    end();
  }

  private void lines(FileCoverage file) throws XMLStreamException {
    Map<Integer, Ratio> sides = new HashMap<>();
    file.branches().forEach(branch -> sides.merge(branch.line(), branch.sides(), Ratio::plus));
    start("lines");
    for (LineCoverage line : file.lines()) {
      line(line.number(), line.count(), sides.getOrDefault(line.number(), Ratio.NONE));
    }
    end();
  }

  private void line(int number, long hits, Ratio sides) throws XMLStreamException {
    newLine();
    xml.writeEmptyElement("line");
    attribute("number", number);
    attribute("hits", hits);
    attribute("branch", sides.total() > 0);
    if (sides.total() > 0) {
      long percent = 100 * sides.covered() / sides.total();
      attribute(
          "condition-coverage", percent + "% (" + sides.covered() + "/" + sides.total() + ")");
    }
  }

  private void rates(Function<Metric, Ratio> totals) throws XMLStreamException {
    attribute("line-rate", rate(totals.apply(Metric.LINE)));
    attribute("branch-rate", rate(totals.apply(Metric.BRANCH)));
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

  private void comment(String text) throws XMLStreamException {
    newLine();
    // Two hyphens would end it.
    xml.writeComment(" " + Words.printable(text).replaceAll("-+", "-") + " ");
  }

  /** The JDK's writer escapes markup, but lets through characters that XML 1.0 cannot hold. */
  private void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, Words.forMarkup(value.toString()));
  }

  private void start(String element) throws XMLStreamException {
    newLine();
    xml.writeStartElement(element);
    depth++;
  }

  private void end() throws XMLStreamException {
    depth--;
    newLine();
    xml.writeEndElement();
  }

  private void newLine() throws XMLStreamException {
    xml.writeCharacters("\n" + " ".repeat(depth));
  }
}
