package dev.offloadprof.format.internal.shared;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Lists a folder into which an application may still be dumping. {@link Files#walk} would fail on a
 * temporary file that is renamed under it.
 */
public final class FileTree {
  private FileTree() {}

  /** The regular files at any depth, and the links to such, sorted. */
  public static List<Path> filesIn(Path folder, FileVisitOption... options) throws IOException {
    // The dot enters the folder if it is itself a link.
    Path start = folder.resolve(".");
    List<Path> files = new ArrayList<>();
    Files.walkFileTree(
        start,
        Set.of(options),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            files.add(folder.resolve(start.relativize(file)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException && !file.equals(start)) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    return files.stream().filter(Files::isRegularFile).sorted().toList();
  }
}
