package dev.offloadprof.report;

import dev.offloadprof.report.internal.output.XmlOutput;
import java.io.IOException;
import java.io.Writer;
import javax.xml.stream.XMLStreamException;

/** Writes SonarQube's generic coverage format, which says of each line whether it ran. */
final class SonarWriter {
  private SonarWriter() {}

  static void write(Coverage coverage, Writer out) throws IOException {
    XmlOutput.write(
        out,
        coverage.notes(),
        xml -> {
          xml.start("coverage");
          xml.attribute("version", 1);
          for (FileCoverage file : coverage.files()) {
            file(file, xml);
          }
          xml.end();
        });
  }

  private static void file(FileCoverage file, XmlOutput xml) throws XMLStreamException {
    BranchLines branches = BranchLines.asInSource(file);
    xml.start("file");
    xml.attribute("path", file.path());
    for (LineCoverage line : file.lines()) {
      xml.empty("lineToCover");
      xml.attribute("lineNumber", line.number());
      xml.attribute("covered", line.count() > 0);
      Ratio sides = branches.sidesOn(line.number());
      if (sides.total() > 0) {
        xml.attribute("branchesToCover", sides.total());
        xml.attribute("coveredBranches", sides.covered());
      }
    }
    xml.end();
  }
}
