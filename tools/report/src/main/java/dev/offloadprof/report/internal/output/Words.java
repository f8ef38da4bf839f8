package dev.offloadprof.report.internal.output;

import dev.offloadprof.report.internal.model.Status;
import dev.offloadprof.report.internal.model.Waves;
import java.io.BufferedWriter;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** Numbers and untrusted text as the reports show them, the same in every locale. */
public final class Words {
  public static final String NOT_MEASURED = "not measured";

  private static final char REPLACEMENT = '\uFFFD';

  private Words() {}

  /** Such as "1,048,576". */
  public static String grouped(long count) {
    if (count < 1000) {
      return Long.toString(count);
    }
    int group = (int) (count % 1000);
    return grouped(count / 1000) + (group < 10 ? ",00" : group < 100 ? ",0" : ",") + group;
  }

  /** Why a line or a condition is not in the totals. */
  public static String reason(Status status) {
    return switch (status) {
      case COUNTED -> "";
      case UNKNOWN -> "count unknown";
      case EXCLUDED -> "excluded";
      case UNCHANGED -> "unchanged";
    };
  }

  /** The share in full waves. Only all is "100%" and only none is "0%". */
  public static String fullShare(Waves waves) {
    if (waves.inPartialWaves() == 0 || waves.inFullWaves() == 0) {
      return waves.inPartialWaves() == 0 ? "100%" : "0%";
    }
    long percent = Math.round(100 * waves.fullShare());
    return percent == 0 ? "<1%" : percent == 100 ? ">99%" : percent + "%";
  }

  /** The mean number of active lanes, with one decimal. */
  public static String lanes(Waves waves) {
    if (!waves.wavesCounted()) {
      return NOT_MEASURED;
    }
    long tenths = Math.round(10 * waves.meanActiveLanes());
    return tenths / 10 + "." + tenths % 10;
  }

  /** Text that can neither start a new line nor command a terminal. */
  public static String printable(String text) {
    return forMarkup(text).replace('\t', REPLACEMENT);
  }

  /** Replaces U+FFFE, U+FFFF and all controls but the tab, most of which XML 1.0 cannot hold. */
  public static String forMarkup(String text) {
    String safe = text;
    for (int i = 0; i < text.length(); i++) {
      char c = safe.charAt(i);
      if ((Character.isISOControl(c) && c != '\t') || c >= 0xFFFE) {
        safe = safe.replace(c, REPLACEMENT);
      }
    }
    return safe;
  }

  /** Unlike the writers of {@code Files}, it replaces half a surrogate pair and does not fail. */
  public static Writer inUtf8(OutputStream stream) {
    return new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8));
  }
}
