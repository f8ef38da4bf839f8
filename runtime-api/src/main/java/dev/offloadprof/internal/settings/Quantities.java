package dev.offloadprof.internal.settings;

import java.util.Locale;
import java.util.Map;

/** Reads a whole number with a unit. Each method returns -1 for text that is not one. */
final class Quantities {
  /** Far above any real value, and small enough that milliseconds fit a long as nanoseconds. */
  private static final long LIMIT = 1L << 42;

  private static final Map<String, Long> TIME =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);
  private static final Map<String, Long> SIZE =
      Map.of("", 1L, "k", 1L << 10, "m", 1L << 20, "g", 1L << 30);

  private Quantities() {}

  static long millis(String text) {
    return text.equals("0") ? 0 : read(text, TIME);
  }

  static long bytes(String text) {
    return read(text, SIZE);
  }

  private static long read(String text, Map<String, Long> units) {
    int digits = 0;
    while (digits < text.length() && text.charAt(digits) >= '0' && text.charAt(digits) <= '9') {
      digits++;
    }
    Long unit = units.get(text.substring(digits).toLowerCase(Locale.ROOT));
    if (unit == null || digits == 0 || digits > 18) {
      return -1;
    }
    long number = Long.parseLong(text, 0, digits, 10);
    return number <= LIMIT / unit ? number * unit : -1;
  }
}
