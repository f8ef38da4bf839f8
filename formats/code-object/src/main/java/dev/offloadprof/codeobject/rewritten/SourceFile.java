package dev.offloadprof.codeobject.rewritten;

/**
 * Text that counts are shown against.
 *
 * @param name a path, the name that a string was compiled under, or a PTX function's name
 * @param text empty for a file, which a report reads from the disk
 */
@SuppressWarnings("ArrayRecordComponent")
public record SourceFile(Origin origin, String name, byte[] text) {
  /** The highest line number that a map may hold. */
  public static final int MAX_LINE = 10_000_000;

  /** Where the text comes from. Maps store the position in this list, so only append to it. */
  public enum Origin {
    FILE,
    /** A source or header that the application gave to NVRTC. */
    STRING,
    /** The PTX of a function that has no line information. */
    PTX
  }

  public static SourceFile onDisk(String path) {
    return new SourceFile(Origin.FILE, path, new byte[0]);
  }
}
