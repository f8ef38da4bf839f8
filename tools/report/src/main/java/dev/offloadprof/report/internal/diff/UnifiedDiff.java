package dev.offloadprof.report.internal.diff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.output.Words;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@code git diff} and {@code diff -u} write. A diff that is cut short is refused. */
public final class UnifiedDiff {
  private static final String REMEDY = " Make it with \"git diff BASE\" or \"diff -u\".";
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";
  private static final int MAX_LINE = 10_000_000;
  private static final Pattern COLOUR = Pattern.compile("\u001b\\[[0-9;]*+m");
  private static final Pattern HUNK =
      Pattern.compile("@@ -\\d++(?:,(\\d{1,9}))? \\+(\\d{1,9})(?:,(\\d{1,9}))? @@");

  /** Lines by which git and diff name a change that has no text. */
  private static final Pattern WITHOUT_TEXT =
      Pattern.compile("diff --git |Only in |Binary files |Common subdirectories: ");

  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-3][0-7]{2}|.)");
  private static final String ESCAPED = "abtnvfr";
  private static final String UNESCAPED = "\u0007\b\t\n\u000b\f\r";

  private final String name;
  private final String[] lines;
  private int next;

  private UnifiedDiff(String name, String text) {
    this.name = name;
    String whole = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    this.lines = whole.split("\r?\n|\r\\z", -1);
  }

  /** The files that gain or change lines. {@code name} stands for the diff in messages. */
  public static List<FileChange> read(String name, byte[] bytes) throws Refusal {
    String text = new String(bytes, ISO_8859_1);
    if (text.startsWith("\u00ff\u00fe") || text.startsWith("\u00fe\u00ff")) {
      throw new Refusal(name + ": is in UTF-16. Write it with \"git diff --output=FILE\".");
    }
    text = text.substring(text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0);
    boolean isColoured = text.startsWith("\u001b[") || text.contains("\n\u001b[");
    text = isColoured ? COLOUR.matcher(text).replaceAll("") : text;
    text = text.indexOf('\n') < 0 ? text.replace('\r', '\n') : text;
    return text.isBlank() ? List.of() : new UnifiedDiff(name, text).files();
  }

  private List<FileChange> files() throws Refusal {
    List<FileChange> changes = new ArrayList<>();
    Set<String> paths = new HashSet<>();
    boolean isDiff = false;
    while (next < lines.length) {
      String line = lines[next++];
      isDiff |= WITHOUT_TEXT.matcher(line).lookingAt();
      if (line.startsWith("--- ") && nextStartsWith("+++ ")) {
        String path = pathIn(lines[next++].substring("+++ ".length()));
        if (!paths.add(path) && !path.equals("/dev/null")) {
          throw refusal("changes " + Words.printable(path) + " again, as a series of commits does");
        }
        changes.add(hunks(path));
        isDiff = true;
      } else if (line.startsWith("@@ -")) {
        throw refusal("has a hunk that belongs to no file");
      }
    }
    if (!isDiff) {
      throw new Refusal(name + ": is not a unified diff." + REMEDY);
    }
    changes.removeIf(change -> change.added().isEmpty());
    return changes;
  }

  private FileChange hunks(String path) throws Refusal {
    FileChange change = new FileChange(path, new BitSet(), new TreeMap<>());
    if (nextStartsWith("@@@")) {
      throw refusal("is a combined diff of a merge");
    } else if (!nextStartsWith("@@")) {
      throw refusal("names a file, but has no changes for it");
    }
    while (nextStartsWith("@@")) {
      Matcher head = HUNK.matcher(lines[next++]);
      int first = head.lookingAt() ? Integer.parseInt(head.group(2)) : -1;
      // Only a hunk that leaves nothing can start at 0.
      if (first < 0 || first > MAX_LINE || (first == 0 && sizeOf(head.group(3)) > 0)) {
        throw refusal("has a hunk whose line numbers cannot be read");
      }
      hunk(change, sizeOf(head.group(1)), first, sizeOf(head.group(3)));
    }
    return change;
  }

  private static int sizeOf(@Nullable String digits) {
    return digits == null ? 1 : Integer.parseInt(digits);
  }

  /** Goes by the sizes, since a line of the file may look like a heading of the diff. */
  private void hunk(FileChange change, int oldSize, int first, int newSize) throws Refusal {
    int oldLeft = oldSize;
    int number = first;
    while (oldLeft > 0 || number < first + newSize || nextStartsWith("\\")) {
      String line = next < lines.length ? lines[next++] : "no more lines";
      // Editors strip the blank that stands before an empty line.
      char sign = line.isEmpty() ? ' ' : line.charAt(0);
      oldLeft -= sign == ' ' || sign == '-' ? 1 : 0;
      if (sign == ' ' || sign == '+') {
        change.added().set(number, sign == '+');
        change.lines().put(number++, line.isEmpty() ? "" : line.substring(1));
      }
      if (" +-\\".indexOf(sign) < 0 || oldLeft < 0 || number > first + newSize) {
        throw refusal("has a hunk that is cut short, or not of the size that it states");
      }
    }
  }

  /** A tab ends a name. One with odd characters is quoted as in C, byte by byte. */
  private static String pathIn(String heading) {
    String path = heading.contains("\t") ? heading.split("\t", 2)[0] : heading.stripTrailing();
    if (path.length() > 1 && path.startsWith("\"") && path.endsWith("\"")) {
      path =
          ESCAPE
              .matcher(path.substring(1, path.length() - 1))
              .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))));
    }
    return new String(path.getBytes(ISO_8859_1), UTF_8);
  }

  private static String unescaped(String escape) {
    if (escape.length() > 1) {
      return Character.toString(Integer.parseInt(escape, 8));
    }
    int letter = ESCAPED.indexOf(escape);
    return letter < 0 ? escape : UNESCAPED.substring(letter, letter + 1);
  }

  private boolean nextStartsWith(String start) {
    return next < lines.length && lines[next].startsWith(start);
  }

  private Refusal refusal(String problem) {
    return new Refusal(
        name + ":" + Math.min(next, lines.length) + ": the diff " + problem + "." + REMEDY);
  }
}
