package dev.offloadprof.format;

import dev.offloadprof.format.internal.RawLayout;

/** The upper half of a profile's version word, which says what kind of profile it is. */
public final class ProfileFlags {
  public static final long MASK = RawLayout.FLAGS;

  public static final long LOOP_ENTRIES = RawLayout.LOOP_ENTRIES;

  /** Set by {@code -fprofile-generate}, clear for {@code -fprofile-instr-generate}. */
  public static final long IR = 1L << 56;

  public static final long CONTEXT_SENSITIVE = 1L << 57;
  public static final long ENTRY_FIRST = 1L << 58;
  public static final long DEBUG_CORRELATE = 1L << 59;
  public static final long BYTE_COVERAGE = RawLayout.BYTE_COVERAGE;
  public static final long FUNCTION_ENTRY_ONLY = 1L << 61;
  public static final long MEMPROF = 1L << 62;
  public static final long TEMPORAL = 1L << 63;

  private ProfileFlags() {}

  public static boolean has(long flags, long flag) {
    return (flags & flag) != 0;
  }

  /** The width of one counter in a raw file and on the device. */
  public static int counterBytes(long flags) {
    return RawLayout.counterBytes(flags);
  }

  /** The kind in words, such as "IR byte coverage". */
  public static String describe(long flags) {
    return (has(flags, CONTEXT_SENSITIVE) ? "context-sensitive " : "")
        + (has(flags, IR) ? "IR" : "front-end")
        + (has(flags, FUNCTION_ENTRY_ONLY) ? " function-entry" : "")
        + (has(flags, BYTE_COVERAGE) ? " byte coverage" : "")
        + (has(flags, ENTRY_FIRST) ? ", entry first" : "")
        + (has(flags, LOOP_ENTRIES) ? ", loop entries" : "");
  }
}
