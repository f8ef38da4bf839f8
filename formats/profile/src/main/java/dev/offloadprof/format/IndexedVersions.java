package dev.offloadprof.format;

/** Which version of the indexed format a compiler reads. Each also reads the older ones. */
public final class IndexedVersions {
  public static final int OLDEST = 10;
  public static final int WITH_BITMAPS = 11;
  public static final int WITH_VTABLES = 12;

  /** Reading this version or a later one, clang clears the top four bits of front-end hashes. */
  public static final int WITH_SHORT_HASHES = 13;

  public static final int WITH_UNIFORMITY = 14;

  /** The raw version does not tell whether this compiler reads {@link #WITH_SHORT_HASHES}. */
  public static final int FIRST_CLANG_WITH_SHORT_HASHES = 22;

  private IndexedVersions() {}

  /**
   * The newest that a compiler is sure to read.
   *
   * @param rawVersion that of the records which it emits
   * @param release the newest release of clang whose changes it all has; 0 if unknown
   */
  public static int readBy(int rawVersion, int release) {
    return switch (rawVersion) {
      case 8 -> OLDEST;
      case 9 -> WITH_BITMAPS;
      case 10 -> release >= FIRST_CLANG_WITH_SHORT_HASHES ? WITH_SHORT_HASHES : WITH_VTABLES;
      default -> WITH_UNIFORMITY;
    };
  }
}
