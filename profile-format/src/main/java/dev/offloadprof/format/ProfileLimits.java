package dev.offloadprof.format;

/** The largest profiles that the readers accept. */
public final class ProfileLimits {
  /** One file, and so each of its sections. */
  public static final int MAX_FILE_BYTES = 1 << 30;

  public static final int MAX_FUNCTIONS = 1 << 22;

  /** A names section after decompression. */
  public static final int MAX_NAME_BYTES = 1 << 29;

  /** A {@link ProfileInfo} file. */
  public static final int MAX_SIDE_FILE_BYTES = 1 << 27;

  private ProfileLimits() {}
}
