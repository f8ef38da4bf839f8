package dev.offloadprof.maven;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.UniformCountsFile;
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
    return !profiles(folder, Integer.MAX_VALUE).isEmpty();
  }

  /**
   * Deletes what the agent wrote in earlier builds, which would cover lines that no test reaches
   * any more. Other files stay, and so do the profiles of this build's earlier tests.
   */
  static void deleteOlderThan(Path folder, Instant start) throws IOException {
    for (Path profile : profiles(folder, 1)) {
      if (OF_THE_AGENT.matcher(String.valueOf(profile.getFileName())).matches()
          && Files.getLastModifiedTime(profile).toInstant().isBefore(start)) {
        Files.deleteIfExists(profile);
        Files.deleteIfExists(ProfileInfo.pathFor(profile));
        Files.deleteIfExists(UniformCountsFile.pathFor(profile));
      }
    }
  }

  private static List<Path> profiles(Path folder, int depth) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> file.toString().endsWith(".profraw")).toList();
    }
  }
}
