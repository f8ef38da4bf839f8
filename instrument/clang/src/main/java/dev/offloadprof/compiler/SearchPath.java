package dev.offloadprof.compiler;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs on the PATH. */
final class SearchPath {
  private SearchPath() {}

  static Optional<Path> find(String name) {
    return folders().map(folder -> Path.of(folder, name)).filter(SearchPath::runs).findFirst();
  }

  /** The programs named as {@code clang-19} is after {@code clang}, the highest number first. */
  static List<Path> numbered(String name) {
    String prefix = name + "-";
    return folders()
        .flatMap(folder -> Stream.ofNullable(new File(folder).list()).flatMap(Stream::of))
        .filter(file -> file.startsWith(prefix))
        .map(file -> file.substring(prefix.length()))
        .filter(number -> number.matches("\\d{1,4}"))
        .distinct()
        .sorted(Comparator.<String>comparingInt(Integer::parseInt).reversed())
        .flatMap(number -> find(prefix + number).stream())
        .toList();
  }

  static boolean runs(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  private static Stream<String> folders() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty());
  }
}
