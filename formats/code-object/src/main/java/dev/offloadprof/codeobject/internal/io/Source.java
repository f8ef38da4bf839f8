package dev.offloadprof.codeobject.internal.io;

import dev.offloadprof.codeobject.CodeObjectException;

/** An image that is read piece by piece: from an array, a file or foreign memory. */
public interface Source {
  /**
   * Exactly these bytes. Offset and length may come straight from the input.
   *
   * @param what names them in the error if they are not all there
   */
  Bytes read(long offset, long length, String what) throws CodeObjectException;

  /** As many bytes from an offset on as are safe to ask for; none at the end. */
  Bytes readSome(long offset) throws CodeObjectException;

  /** The number of bytes before the first NUL or the end. */
  default int textLength() throws CodeObjectException {
    int length = 0;
    while (true) {
      Bytes some = readSome(length);
      int nul = some.indexOf("\0", 0);
      length =
          Limits.check(
              (long) length + (nul < 0 ? some.length() : nul),
              Limits.IMAGE_BYTES,
              "the size of the text");
      if (nul >= 0 || some.length() == 0) {
        return length;
      }
    }
  }

  static CodeObjectException truncated(long offset, long length, String what) {
    return new CodeObjectException(
        "the image is truncated or damaged: it ends before the end of "
            + what
            + " ("
            + Long.toUnsignedString(length)
            + " bytes at offset "
            + Long.toUnsignedString(offset)
            + ")");
  }
}
