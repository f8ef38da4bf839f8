package dev.offloadprof.format.internal;

/** The largest profiles that the readers accept. {@link HeapBudget} may refuse smaller ones. */
public final class ProfileLimits {
  /** One file, and so each of its sections. */
  public static final int MAX_FILE_BYTES = 1 << 30;

  public static final int MAX_FUNCTIONS = 1 << 22;

  /** A names section after decompression. */
  static final int MAX_NAME_BYTES = 1 << 29;

  /** A line of a text profile, a list of inputs or an {@code .info} file. */
  public static final int MAX_LINE_BYTES = 16 << 20;

  /** An {@code .info} file. */
  public static final int MAX_SIDE_FILE_BYTES = 1 << 27;

  private ProfileLimits() {}

  public static void checkFunctions(long count) throws MalformedException {
    check(count, MAX_FUNCTIONS, "functions");
  }

  /** Refuses an unsigned count of things that is over its limit. */
  public static void check(long count, long limit, String things) throws MalformedException {
    if (Long.compareUnsigned(count, limit) > 0) {
      throw new MalformedException(
          "%s %s exceed the limit of %d; the file is damaged or must be split"
              .formatted(Long.toUnsignedString(count), things, limit));
    }
  }
}
