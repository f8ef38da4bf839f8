package dev.offloadprof.internal.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A profile's name with the specifiers of {@code LLVM_PROFILE_FILE}. */
public final class FilePattern {
  private static final String SPECIFIERS = "phtbcm%";
  private static final char LITERAL = 0;

  /** A specifier, or literal text. */
  private record Part(char specifier, String text) {}

  /**
   * What the specifiers stand for.
   *
   * @param signature for {@code %m}: tells code objects apart
   */
  public record Values(long pid, String host, String tmpDir, long signature, String buildId) {}

  private final List<Part> parts;

  /** How many files the processes spread over; 0 without {@code %m}. */
  private final int poolSize;

  private FilePattern(List<Part> parts, int poolSize) {
    this.parts = parts;
    this.poolSize = poolSize;
  }

  static boolean isValid(String text) {
    return parse(text).isPresent();
  }

  /** Empty for an unknown specifier, a second {@code %m}, or text that names no file. */
  public static Optional<FilePattern> parse(String text) {
    List<Part> parts = new ArrayList<>();
    int poolSize = 0;
    int at = 0;
    for (int percent; (percent = text.indexOf('%', at)) >= 0; ) {
      parts.add(new Part(LITERAL, text.substring(at, percent)));
      at = percent + 1;
      int number = 0;
      while (at < text.length() && at < percent + 3 && isDigit(text.charAt(at))) {
        number = number * 10 + text.charAt(at++) - '0';
      }
      boolean numbered = at > percent + 1;
      char specifier = at < text.length() ? text.charAt(at++) : LITERAL;
      if (SPECIFIERS.indexOf(specifier) < 0
          || (numbered && (specifier != 'm' || number == 0))
          || (specifier == 'm' && poolSize > 0)) {
        return Optional.empty();
      }
      if (specifier == 'm') {
        poolSize = Math.max(number, 1);
      }
      parts.add(new Part(specifier, ""));
    }
    parts.add(new Part(LITERAL, text.substring(at)));
    FilePattern pattern = new FilePattern(parts, poolSize);
    String sample = pattern.expand(new Values(1, "host", "/", 1, "1"));
    String name = sample.substring(sample.lastIndexOf('/') + 1);
    boolean namesFile = !name.isEmpty() && !name.equals(".") && !name.equals("..");
    return namesFile && text.indexOf('\0') < 0 ? Optional.of(pattern) : Optional.empty();
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Whether processes add to one file, instead of replacing it. */
  public boolean merges() {
    return poolSize > 0;
  }

  public boolean has(char specifier) {
    for (Part part : parts) {
      if (part.specifier() == specifier) {
        return true;
      }
    }
    return false;
  }

  public String expand(Values values) {
    StringBuilder name = new StringBuilder();
    for (Part part : parts) {
      switch (part.specifier()) {
        case 'p' -> name.append(values.pid());
        case 'h' -> name.append(values.host());
        case 't' -> name.append(values.tmpDir()).append('/');
        case 'b' -> name.append(values.buildId());
        case 'm' ->
            name.append(Long.toUnsignedString(values.signature()))
                .append('_')
                .append(values.pid() % poolSize);
        case '%' -> name.append('%');
        default -> name.append(part.text());
      }
    }
    return name.toString();
  }
}
