package dev.offloadprof.internal.settings;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Every option, with its default and the values that it takes. This package runs on machines with
 * no GPU, where lambdas and regular expressions would cost more start-up time than all the rest.
 */
public enum Setting {
  FILE(Kind.PATTERN, ""),
  OUTPUT("file", "none"),
  NAMING("triple", "arch"),
  RAW_VERSION("auto", "8", "9", "10", "11"),
  SLOTS("fold", "fold-without-last", "keep"),
  SAVE_CODE_OBJECTS("true", "false"),
  FILE_LIST(Kind.PATH, ""),
  STATUS_FILE(Kind.PATH, ""),
  INTERVAL(Kind.DURATION, "0"),
  TIMEOUT(Kind.POSITIVE_DURATION, "10s"),
  DISCOVER("true", "false"),
  INSTRUMENT("off", "profile", "coverage"),
  INCLUDE(Kind.REGEX, ""),
  EXCLUDE(Kind.REGEX, ""),
  WAVES("sample", "all"),
  SHARD_MEMORY(Kind.SIZE, "64m"),
  HIP_LIBRARY(Kind.PATH, ""),
  CUDA_LIBRARY(Kind.PATH, ""),
  NATIVE_DIR(Kind.PATH, ""),
  JMX("true", "false"),
  VERBOSE("false", "true");

  private enum Kind {
    CHOICE,
    PATTERN,
    PATH,
    REGEX,
    DURATION,
    POSITIVE_DURATION,
    SIZE
  }

  private final Kind kind;
  private final String fallback;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> choices;

  Setting(Kind kind, String fallback) {
    this.kind = kind;
    this.fallback = fallback;
    this.choices = List.of();
  }

  /** The first choice is the default. */
  Setting(String... choices) {
    this.kind = Kind.CHOICE;
    this.fallback = choices[0];
    this.choices = List.of(choices);
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The default, or the empty string if the option is unset by default. */
  public String fallback() {
    return fallback;
  }

  public static Setting named(String key) {
    StringJoiner valid = new StringJoiner(", ");
    for (Setting setting : values()) {
      if (setting.key().equals(key)) {
        return setting;
      }
      valid.add(setting.key());
    }
    throw new IllegalArgumentException(
        "Unknown offloadprof option '" + key + "'. The options are: " + valid + ".");
  }

  public void check(String value) {
    if (!accepts(value)) {
      throw new IllegalArgumentException(
          "Bad value '"
              + value
              + "' for offloadprof option '"
              + key()
              + "'. Give "
              + expected()
              + ".");
    }
  }

  private boolean accepts(String value) {
    return switch (kind) {
      case CHOICE -> choices.contains(value);
      case PATTERN -> FilePattern.isValid(value);
      case PATH -> !value.isEmpty() && value.indexOf('\0') < 0;
      case REGEX -> isRegex(value);
      case SIZE -> Quantities.bytes(value) >= 0;
      case DURATION -> Quantities.millis(value) >= 0;
      case POSITIVE_DURATION -> Quantities.millis(value) > 0;
    };
  }

  private static boolean isRegex(String value) {
    try {
      return !Pattern.compile(value).pattern().isEmpty();
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private String expected() {
    return switch (kind) {
      case CHOICE -> "one of " + String.join(", ", choices);
      case PATTERN -> "a file name, with any of %p, %h, %t, %b, %c, %%, and one %m or %Nm";
      case PATH -> "a path";
      case REGEX -> "a regular expression, such as add|scale";
      case SIZE -> "a number of bytes such as 0, 512k, 64m or 1g";
      case DURATION, POSITIVE_DURATION -> "a time such as 500ms, 30s, 5m or 1h";
    };
  }
}
