package dev.offloadprof.report.internal.diff;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.Pattern;

/**
 * What a diff says of the new version of one file. Its lines have one character for each byte.
 *
 * @param path as the diff has it, with any prefix such as "b/"
 * @param added the numbers of the lines that are new or changed
 * @param lines those lines and the context around them, by number
 */
public record FileChange(String path, BitSet added, SortedMap<Integer, String> lines) {
  /** A checkout may change line ends, and {@code diff -w} takes context from either version. */
  private static final Pattern IGNORED = Pattern.compile("^\u00ef\u00bb\u00bf|\\s");

  /** The first line at which a text is not this version; 0 if there is none. */
  int firstDifference(List<String> text) {
    for (Map.Entry<Integer, String> line : lines.entrySet()) {
      int number = line.getKey();
      if (number > text.size() || !bare(text.get(number - 1)).equals(bare(line.getValue()))) {
        return number;
      }
    }
    return 0;
  }

  /** Whether it quotes enough to know its file by: more than blank lines and braces. */
  boolean isDistinctive() {
    return lines.values().stream().anyMatch(line -> line.chars().anyMatch(Character::isLetter));
  }

  private static String bare(String line) {
    return IGNORED.matcher(line).replaceAll("");
  }
}
