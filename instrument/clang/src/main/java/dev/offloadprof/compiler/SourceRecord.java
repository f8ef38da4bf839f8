package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.shared.SourceChecksums;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Leaves the checksums of the sources in a coverage build, so that a report can tell an edit. */
record SourceRecord(Path headerList) {
  /** With these, clang adds each header but the system's to a list. */
  List<String> flags() {
    return List.of("-Xclang=-header-include-file", "-Xclang=" + headerList);
  }

  /** Returns the IR with the record, whose name ends in a hash of both. */
  String addTo(String ir, List<Path> sources) throws IOException {
    List<String> paths = new ArrayList<>(sources.stream().map(Path::toString).toList());
    if (Files.exists(headerList)) {
      // clang puts a backslash before each backslash and quotation mark.
      new String(Files.readAllBytes(headerList), UTF_8)
          .lines()
          .forEach(path -> paths.add(path.replaceAll("\\\\(.)", "$1")));
      Files.delete(headerList);
    }
    byte[] text = (String.join("\n", SourceChecksums.linesFor(paths)) + "\n").getBytes(UTF_8);
    String escaped = HexFormat.of().withPrefix("\\").formatHex(text);
    // The module's name is that of a temporary file if it was linked.
    String id = SourceChecksums.ofText(ir.replaceFirst("; ModuleID = .*", "") + escaped);
    return ir
        + "\n@__offloadprof_sources_%s = protected addrspace(1) constant [%d x i8] c\"%s\"\n"
            .formatted(id, text.length, escaped);
  }
}
