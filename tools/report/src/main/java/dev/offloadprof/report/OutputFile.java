package dev.offloadprof.report;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.report.internal.output.SourceFiles;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a report of one file, whole or not at all, and never over what it was made from. */
final class OutputFile {
  private OutputFile() {}

  static void write(ReportWriter format, Coverage coverage, Path output) throws IOException {
    if (Files.isDirectory(output)) {
      throw new ReportException(output + ": is a folder, but this format is written to a file");
    } else if (Files.isRegularFile(output)) {
      refuseInput(output, coverage);
    }
    AtomicFile.writeThrough(
        output, channel -> write(format, coverage, Channels.newOutputStream(channel)));
  }

  static void write(ReportWriter format, Coverage coverage, OutputStream stream)
      throws IOException {
    Writer out = Words.inUtf8(stream);
    format.write(coverage, out);
    out.flush();
  }

  private static void refuseInput(Path output, Coverage coverage) throws IOException {
    // As in "-o *.profraw", where the first of the profiles is taken for the output.
    if (output.toString().endsWith(".profraw")) {
      throw new ReportException(output + ": is named like a raw profile. Choose another output.");
    }
    List<Path> inputs = new ArrayList<>(coverage.run().inputs);
    for (FileCoverage file : coverage.files()) {
      if (SourceFiles.exists(file.path())) {
        inputs.add(Path.of(file.path()));
      }
    }
    for (Path input : inputs) {
      if (Files.exists(input) && Files.isSameFile(input, output)) {
        throw new ReportException(output + ": is an input of this report. Choose another output.");
      }
    }
  }
}
