package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A profile, or a folder of them.
 *
 * @param weight what its counts are multiplied by; unsigned, and at least 1
 */
public record ProfileInput(Path path, long weight) {
  public ProfileInput {
    if (weight == 0) {
      throw new IllegalArgumentException("the weight must be at least 1");
    }
  }

  public static ProfileInput of(Path path) {
    return new ProfileInput(path, 1);
  }

  /** Parses {@code WEIGHT,PATH}. */
  public static ProfileInput parseWeighted(String text) throws ProfileFormatException {
    int comma = text.indexOf(',');
    String path = text.substring(comma + 1).strip();
    try {
      if (comma > 0 && !path.isEmpty()) {
        long weight = Long.parseUnsignedLong(text.substring(0, comma).strip());
        return new ProfileInput(path(path), weight);
      }
    } catch (IllegalArgumentException e) {
      throw new ProfileFormatException(notWeighted(text), e);
    }
    throw new ProfileFormatException(notWeighted(text));
  }

  /** Reads a list with {@code PATH} or {@code WEIGHT,PATH} on each line, and {@code #} comments. */
  public static List<ProfileInput> readList(Path list) throws IOException {
    List<ProfileInput> inputs = new ArrayList<>();
    try {
      for (TextLines lines = new TextLines(Input.load(list)); lines.hasNext(); ) {
        String line = new String(lines.next("a path").getBytes(ISO_8859_1), UTF_8);
        try {
          inputs.add(line.contains(",") ? parseWeighted(line) : of(path(line)));
        } catch (ProfileFormatException e) {
          throw lines.error(String.valueOf(e.getMessage()));
        }
      }
      return inputs;
    } catch (MalformedException e) {
      throw new ProfileFormatException(list + ": " + e.getMessage(), e);
    }
  }

  private static Path path(String text) throws ProfileFormatException {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new ProfileFormatException(
          text.indexOf('\0') < 0
              ? "this locale cannot spell the path; set LC_ALL=C.UTF-8"
              : "not a path: " + e.getReason(),
          e);
    }
  }

  private static String notWeighted(String text) {
    return TextLines.quote(text) + " is not WEIGHT,PATH with a whole weight of 1 or more";
  }
}
