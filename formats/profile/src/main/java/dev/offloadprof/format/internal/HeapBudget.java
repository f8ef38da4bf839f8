package dev.offloadprof.format.internal;

/**
 * The heap that reading one input may take. A few bytes of input can stand for a thousand times as
 * many in memory, and a JVM that runs out collects for seconds and may then fail in any thread. So
 * readers spend an estimate here before they allocate.
 */
public final class HeapBudget {
  /** A function's objects, from its record to its place in a merged profile. */
  public static final int FUNCTION_BYTES = 400;

  /** The estimates are too rough to refuse by in a smaller heap. */
  private static final long ALWAYS_ALLOWED_BYTES = 128 << 20;

  private static final long TOTAL_BYTES =
      Math.max(ALWAYS_ALLOWED_BYTES, Runtime.getRuntime().maxMemory() / 2);

  private long left = TOTAL_BYTES;

  /** The count must not be negative. */
  public void spend(long count, int bytesEach, String what) throws MalformedException {
    if (count > left / bytesEach) {
      throw new MalformedException(
          "reading %s would take over %d MiB, the limit that the Java heap sets; raise -Xmx"
              .formatted(what, TOTAL_BYTES >> 20));
    }
    left -= count * bytesEach;
  }
}
