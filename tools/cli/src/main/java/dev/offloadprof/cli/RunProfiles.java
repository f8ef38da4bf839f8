package dev.offloadprof.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Where {@code run --report} keeps the profiles unless it is told: within the report's folder. */
final class RunProfiles {
  private static final Pattern OF_AN_EARLIER_RUN = Pattern.compile("(.+\\.0\\.)?run-\\d+_0\\..+");
  private static final Pattern SAVED_CODE = Pattern.compile("[\\w-]+-[0-9a-f]{16}\\.[a-z]+");

  private RunProfiles() {}

  /**
   * Removes the last run's profiles, since a report is of one run, and returns the file pattern.
   */
  static String prepare(Path report) throws IOException {
    Path folder = report.toAbsolutePath().resolve("profiles");
    if (Files.isDirectory(folder)) {
      delete(folder, OF_AN_EARLIER_RUN);
      if (list(folder).stream().noneMatch(file -> file.toString().endsWith(".profraw"))) {
        delete(folder, SAVED_CODE);
      }
    }
    // With %m, all the run's JVMs add to one file for each code object.
    return folder.toString().replace("%", "%%") + "/run-%m.profraw";
  }

  private static void delete(Path folder, Pattern names) throws IOException {
    for (Path file : list(folder)) {
      if (names.matcher(String.valueOf(file.getFileName())).matches()) {
        Files.delete(file);
      }
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
