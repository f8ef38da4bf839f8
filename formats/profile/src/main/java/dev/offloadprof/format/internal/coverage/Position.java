package dev.offloadprof.format.internal.coverage;

/** A line and a byte column, both from 1, packed into a {@code long} that sorts in source order. */
public final class Position {
  /** The column of a region that runs to the end of its line, however long that is. */
  public static final int END_OF_LINE = Integer.MAX_VALUE;

  private Position() {}

  public static long of(int line, int column) {
    return (long) line << 32 | column;
  }

  public static int line(long position) {
    return (int) (position >>> 32);
  }

  public static int column(long position) {
    return (int) position;
  }
}
