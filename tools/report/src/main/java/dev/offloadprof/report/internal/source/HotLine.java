package dev.offloadprof.report.internal.source;

import dev.offloadprof.report.internal.model.CommonFolder;

/**
 * One of the lines that ran most, with those right after it that ran as often.
 *
 * @param excerpt of the first line; empty if the text is not known
 */
public record HotLine(String path, int first, int last, long count, String excerpt) {
  /** Such as "kernels/add.cu:7-9". */
  public String place(CommonFolder root) {
    return root.place(path, first) + (last > first ? "-" + last : "");
  }
}
