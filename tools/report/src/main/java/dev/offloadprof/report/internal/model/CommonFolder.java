package dev.offloadprof.report.internal.model;

import java.util.List;

/**
 * The folder that holds all the files of a report, so that their names can be short.
 *
 * @param prefix empty, or ending in a slash
 */
public record CommonFolder(String prefix) {

  /** The paths must be sorted. */
  public static CommonFolder of(List<String> sorted) {
    String first = sorted.isEmpty() ? "" : sorted.get(0);
    String last = sorted.isEmpty() ? "" : sorted.get(sorted.size() - 1);
    int same = 0;
    while (same < first.length() && first.charAt(same) == last.charAt(same)) {
      same++;
    }
    return new CommonFolder(first.substring(0, first.lastIndexOf('/', same - 1) + 1));
  }

  /** Such as "kernels/add.cu:7". */
  public String place(String path, int line) {
    return shortName(path) + ":" + line;
  }

  public String shortName(String path) {
    return path.startsWith(prefix) ? path.substring(prefix.length()) : path;
  }
}
