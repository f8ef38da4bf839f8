package dev.offloadprof.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.Snapshot;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The count of each source line in a snapshot. */
final class LineCounts {
  private final Map<String, Map<Integer, Long>> files = new TreeMap<>();

  private LineCounts(String lcov) {
    Map<Integer, Long> lines = new HashMap<>();
    for (String entry : lcov.lines().toList()) {
      if (entry.startsWith("SF:")) {
        lines = files.computeIfAbsent(entry.substring(3), _ -> new HashMap<>());
      } else if (entry.startsWith("DA:")) {
        String[] fields = entry.substring(3).split(",", -1);
        lines.put(Integer.valueOf(fields[0]), Long.valueOf(fields[1]));
      }
    }
  }

  static LineCounts of(Snapshot snapshot) {
    try {
      Path folder = Files.createTempDirectory("offloadprof-junit");
      try {
        snapshot.writeTo(folder);
        ByteArrayOutputStream lcov = new ByteArrayOutputStream();
        CoverageReport.load(ReportRequest.of(folder), _ -> {}).write(ReportFormat.LCOV, lcov);
        return new LineCounts(lcov.toString(UTF_8));
      } finally {
        delete(folder);
      }
    } catch (IOException e) {
      throw new AssertionError("Lines cannot be counted: " + e.getMessage(), e);
    }
  }

  long at(String file, int line) {
    List<String> paths =
        files.keySet().stream()
            .filter(path -> path.equals(file) || path.endsWith("/" + file))
            .toList();
    if (paths.isEmpty()) {
      throw new AssertionError(
          "The loaded code has no source '" + file + "'. It has: " + files.keySet());
    }
    if (paths.size() > 1) {
      throw new AssertionError("'" + file + "' could be any of " + paths + ". Add its folder.");
    }
    Long count = files.getOrDefault(paths.getFirst(), Map.of()).get(line);
    if (count == null) {
      throw new AssertionError(paths.getFirst() + ":" + line + " holds no device code.");
    }
    return count;
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> contents = Files.list(folder)) {
      for (Path file : contents.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
