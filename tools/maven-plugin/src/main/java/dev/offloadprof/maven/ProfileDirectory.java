package dev.offloadprof.maven;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.format.internal.shared.FileTree;
import dev.offloadprof.format.internal.shared.UncountedNote;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folder in which the tests leave their profiles. */
final class ProfileDirectory {
  /** What becomes of "tests-%m.profraw", under either naming. */
  private static final Pattern OF_THE_AGENT = Pattern.compile("(.+\\.\\d+\\.)?tests-\\d.*");

  private ProfileDirectory() {}

  static boolean hasProfiles(Path folder) throws IOException {
    return Files.isDirectory(folder)
        && FileTree.filesIn(folder, FileVisitOption.FOLLOW_LINKS).stream()
            .anyMatch(file -> file.toString().endsWith(".profraw"));
  }

  /**
   * Deletes what the agent wrote in earlier builds, which would cover lines that no test reaches
   * any more. Other files stay, and so do the profiles of this build's earlier tests.
   */
  static void deleteOlderThan(Path folder, Instant start) throws IOException {
    for (Path profile : files(folder, ".profraw")) {
      if (OF_THE_AGENT.matcher(String.valueOf(profile.getFileName())).matches()
          && Files.getLastModifiedTime(profile).toInstant().isBefore(start)) {
        Files.deleteIfExists(profile);
        Files.deleteIfExists(ProfileInfo.pathFor(profile));
        Files.deleteIfExists(UniformCountsFile.pathFor(profile));
      }
    }
    for (Path note : files(folder, UncountedNote.EXTENSION)) {
      if (Files.getLastModifiedTime(note).toInstant().isBefore(start)) {
        Files.deleteIfExists(note);
      }
    }
  }

  private static List<Path> files(Path folder, String extension) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(extension)).toList();
    }
  }
}
