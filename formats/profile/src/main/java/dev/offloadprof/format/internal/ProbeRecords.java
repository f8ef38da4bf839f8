package dev.offloadprof.format.internal;

/** Names the profile records that hold a coverage build's probes, and stand for no function. */
public final class ProbeRecords {
  public static final String PREFIX = "__offloadprof_waves_";

  private ProbeRecords() {}

  /** The id is also the record's hash. */
  public static String nameOf(long id) {
    return PREFIX + Long.toHexString(id);
  }
}
