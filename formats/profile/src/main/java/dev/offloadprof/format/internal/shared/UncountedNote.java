package dev.offloadprof.format.internal.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A file beside the profiles that tells a report of code which was loaded without counters.
 *
 * @param code such as "the CUDA module with the kernel add"
 */
public record UncountedNote(String code, String cause) {
  public static final String EXTENSION = ".uncounted";

  private static final String FIRST_LINE = "offloadprof-uncounted 1";
  private static final int MAX_BYTES = 1 << 18;

  public static boolean isNamedAsOne(Path file) {
    return file.toString().endsWith(EXTENSION);
  }

  public static UncountedNote read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      List<String> lines = new String(in.readNBytes(MAX_BYTES), UTF_8).lines().toList();
      if (lines.size() < 3 || !lines.get(0).equals(FIRST_LINE)) {
        throw new ProfileFormatException(
            file + ": is no note of offloadprof's; delete or rename it");
      }
      return new UncountedNote(lines.get(1), lines.get(2));
    }
  }

  public void write(Path file) throws IOException {
    String text = String.join("\n", FIRST_LINE, oneLine(code), oneLine(cause), "");
    AtomicFile.write(
        file, channel -> Channels.newOutputStream(channel).write(text.getBytes(UTF_8)));
  }

  @Override
  public String toString() {
    return "Not counted: " + code + ". Cause: " + cause + ".";
  }

  private static String oneLine(String text) {
    return String.join(" ", text.lines().toList());
  }
}
