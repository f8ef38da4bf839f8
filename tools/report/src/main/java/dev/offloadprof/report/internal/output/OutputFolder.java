package dev.offloadprof.report.internal.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.offloadprof.report.internal.Refusal;
import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Replaces one report by another in a folder that may hold other files too. Nothing changes until
 * {@link #commit}, and only files that an earlier report listed as its own are replaced or deleted.
 */
public final class OutputFolder implements Closeable {
  private static final String OWN_FILES = ".offloadprof-files";

  private final Path folder;
  private final Path staging;
  private final Set<String> written = new TreeSet<>();
  private boolean isNew;

  public OutputFolder(Path folder) throws IOException {
    this.folder = folder;
    if (!Files.isDirectory(folder)) {
      if (Files.exists(folder, NOFOLLOW_LINKS)) {
        throw new Refusal(folder + ": is a file, but an HTML report needs a folder");
      }
      Files.createDirectories(folder);
      isNew = true;
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    staging = Files.createDirectory(folder.resolve(".offloadprof-" + unique + ".tmp"));
  }

  /** Whether a name can only mean a visible file directly in the folder. */
  private static boolean isPlainName(String name) {
    return !name.isEmpty() && !name.startsWith(".") && name.chars().allMatch(OutputFolder::isPlain);
  }

  /** Whether a file's name may hold this character. None needs escaping in a link. */
  public static boolean isPlain(int c) {
    return c < 0x80 && (Character.isLetterOrDigit(c) || c == '.' || c == '-' || c == '_');
  }

  /** A new UTF-8 file. Several threads may create files at once. */
  public synchronized Writer create(String name) throws IOException {
    if (!isPlainName(name) || !written.add(name)) {
      throw new IllegalArgumentException("not a new, plain file name: " + name);
    }
    return Words.inUtf8(
        Files.newOutputStream(staging.resolve(name), StandardOpenOption.CREATE_NEW));
  }

  /** Puts the files in place; {@code entry}, which links to the others, comes last. */
  public void commit(String entry) throws IOException {
    Set<String> earlier = earlierFiles();
    for (String name : written) {
      Path target = folder.resolve(name);
      boolean isInTheWay =
          earlier.contains(name)
              ? Files.isDirectory(target, NOFOLLOW_LINKS)
              : !isNew && Files.exists(target, NOFOLLOW_LINKS);
      if (isInTheWay) {
        throw new Refusal(
            target + ": is not part of an earlier report. Move it, or choose another folder.");
      }
    }
    // Listed before they appear, so that an interrupted report can be replaced too.
    Set<String> both = new LinkedHashSet<>(earlier);
    both.addAll(written);
    list(both);
    isNew = false;
    for (String name : written) {
      if (!name.equals(entry)) {
        publish(name);
      }
    }
    publish(entry);
    earlier.removeAll(written);
    for (String name : earlier) {
      if (Files.isRegularFile(folder.resolve(name), NOFOLLOW_LINKS)) {
        Files.delete(folder.resolve(name));
      }
    }
    if (!earlier.isEmpty()) {
      list(written);
    }
    written.clear();
  }

  private Set<String> earlierFiles() throws IOException {
    Set<String> names = new LinkedHashSet<>();
    if (Files.isRegularFile(folder.resolve(OWN_FILES))) {
      for (String name : Files.readAllLines(folder.resolve(OWN_FILES), ISO_8859_1)) {
        if (isPlainName(name)) {
          names.add(name);
        }
      }
    }
    return names;
  }

  private void list(Set<String> names) throws IOException {
    Files.writeString(staging.resolve(OWN_FILES), String.join("\n", names) + "\n", ISO_8859_1);
    publish(OWN_FILES);
  }

  private void publish(String name) throws IOException {
    Files.move(staging.resolve(name), folder.resolve(name), ATOMIC_MOVE);
  }

  /** Removes whatever was not committed. */
  @Override
  public synchronized void close() throws IOException {
    List<String> leftovers = new ArrayList<>(written);
    leftovers.add(OWN_FILES);
    for (String name : leftovers) {
      Files.deleteIfExists(staging.resolve(name));
    }
    Files.delete(staging);
    if (isNew) {
      Files.delete(folder);
    }
  }
}
