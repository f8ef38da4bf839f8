package dev.offloadprof.codeobject.internal.io;

import dev.offloadprof.codeobject.CodeObjectException;

/** What the parsers accept at most. Each limit is far above real use; see docs/code-objects.md. */
public final class Limits {
  /** Bytes in an image, before and after decompression: what a Java array can hold. */
  public static final int IMAGE_BYTES = Integer.MAX_VALUE - 8;

  /** Entries in a bundle or fat binary. */
  public static final int ENTRIES = 4096;

  /** Images in a host library. */
  public static final int EMBEDDED_IMAGES = 1 << 16;

  /** Sections in an ELF file. */
  public static final int SECTIONS = 1 << 20;

  /** Profile tables in a code object: one for each translation unit. */
  public static final int TABLES = 1 << 16;

  /** Instrumented functions in a code object. */
  public static final int RECORDS = 500_000;

  /** Profile globals in PTX or a cubin, where a function has up to five. */
  public static final int GLOBALS = 500_000;

  /** Bytes of counters, of names, or of coverage mapping in a code object. */
  public static final int SECTION_BYTES = 1 << 30;

  /** Bytes in the name of a symbol or entry. */
  public static final int NAME_BYTES = 1 << 16;

  /** Bytes in the names of all profile symbols together, which can overlap in a string table. */
  public static final int SYMBOL_NAMES_BYTES = 1 << 26;

  /** Bytes of a constant that may be zeros which the image only declares. */
  public static final int DECLARED_ZEROS = 1 << 16;

  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

  private Limits() {}

  /** Returns an unsigned value from the input if it is within the limit. */
  public static int check(long value, int limit, String what) throws CodeObjectException {
    if (Long.compareUnsigned(value, limit) > 0) {
      throw new CodeObjectException(
          what
              + " is "
              + Long.toUnsignedString(value)
              + ", over the limit of "
              + limit
              + "; the image is damaged or must be split");
    }
    return (int) value;
  }

  /**
   * Returns the size of an image that may be held. The heap is the application's, so half is left
   * to it.
   */
  public static int checkHeap(long size, String what) throws CodeObjectException {
    int length = check(size, IMAGE_BYTES, "the size of " + what);
    if (length > HEAP_BYTES / 2) {
      throw heapTooSmall(length, what);
    }
    return length;
  }

  /** Returns the size of something that is made from an image, and must fit in the heap with it. */
  public static long checkHeapBesideImage(long size, String what) throws CodeObjectException {
    if (size > HEAP_BYTES / 4) {
      throw heapTooSmall(size, what);
    }
    return size;
  }

  /** An array of a size that the input dictates. */
  public static byte[] allocate(long size, String what) throws CodeObjectException {
    int length = checkHeap(size, what);
    try {
      return new byte[length];
    } catch (OutOfMemoryError e) {
      throw heapTooSmall(length, what);
    }
  }

  private static CodeObjectException heapTooSmall(long length, String what) {
    return new CodeObjectException(
        what
            + " would take "
            + length
            + " bytes, over the limit that the Java heap sets; raise -Xmx");
  }
}
