package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.internal.shared.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds the profiles in a folder, which also holds side files and code objects. */
final class ProfileFolders {
  private ProfileFolders() {}

  /** The profiler writes under any name that it is given, but always with a side file. */
  private static boolean isOurs(Path file) {
    return Files.exists(ProfileInfo.pathFor(file)) && RawProfileReader.binaryIdOf(file).isPresent();
  }

  /**
   * The raw profiles at any depth or, if there are none, the merged ones. Merged profiles beside
   * raw ones were most likely made from them, and would double the counts.
   */
  static List<Path> list(Path folder, Predicate<Path> excluded, Consumer<String> warnings)
      throws IOException {
    List<Path> raw = new ArrayList<>();
    List<Path> merged = new ArrayList<>();
    for (Path file : FileTree.filesIn(folder)) {
      String name = file.toString();
      if (name.endsWith(".profraw") || isOurs(file)) {
        raw.add(file);
      } else if ((name.endsWith(".profdata") || name.endsWith(".proftext"))
          && !excluded.test(file)) {
        merged.add(file);
      }
    }
    if (raw.isEmpty() && merged.isEmpty()) {
      throw new ProfileFormatException("the folder holds no .profraw, .profdata or .proftext file");
    }
    if (!raw.isEmpty() && !merged.isEmpty()) {
      warnings.accept(
          merged.get(0)
              + (merged.size() > 1 ? " and " + (merged.size() - 1) + " more" : "")
              + ": left out, since the folder has raw profiles; name a merged one to add it");
    }
    return raw.isEmpty() ? merged : raw;
  }
}
