package dev.offloadprof.format.internal.shared;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Which texts a code object was built from. Each has a line with its checksum, a space and its file
 * name. The folder is left out, since flags and source roots change it.
 */
public final class SourceChecksums {
  /** The largest source that a report shows. */
  public static final int MAX_SOURCE_BYTES = 64 << 20;

  private static final int CHECKSUM_BYTES = 16;
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private final Map<String, Set<String>> byName = new HashMap<>();

  public SourceChecksums(List<String> lines) {
    for (String line : lines) {
      int space = line.indexOf(' ');
      if (space > 0) {
        byName
            .computeIfAbsent(line.substring(space + 1), name -> new HashSet<>())
            .add(line.substring(0, space));
      }
    }
  }

  /** The lines for those of the files that can be read. */
  public static List<String> linesFor(Collection<String> paths) {
    SortedSet<String> lines = new TreeSet<>();
    for (String path : paths) {
      ofFile(path).ifPresent(checksum -> lines.add(checksum + " " + nameOf(path)));
    }
    return List.copyOf(lines);
  }

  /** Line ends and a byte order mark play no part, since a checkout may change them. */
  public static Optional<String> ofFile(String path) {
    File file = new File(path); // Unlike a Path, it takes any text.
    try {
      if (!file.isFile() || file.length() > MAX_SOURCE_BYTES) {
        return Optional.empty();
      }
      String text = Files.readString(file.toPath(), ISO_8859_1).replace("\r\n", "\n");
      return Optional.of(
          ofText(text.substring(text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0)));
    } catch (IOException | IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  /** The text has one character for each byte. */
  public static String ofText(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(ISO_8859_1));
      return HexFormat.of().formatHex(digest, 0, CHECKSUM_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM must have SHA-256", e);
    }
  }

  /** What the file's checksum may be: none if unknown, and several if it has namesakes. */
  public Set<String> of(String path) {
    return byName.getOrDefault(nameOf(path), Set.of());
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
