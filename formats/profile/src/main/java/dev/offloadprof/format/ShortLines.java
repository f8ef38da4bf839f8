package dev.offloadprof.format;

import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.ProfileLimits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Refuses an overlong line, which a {@code BufferedReader} would gather until the heap is full. */
final class ShortLines extends FilterInputStream {
  private int lineBytes;

  ShortLines(InputStream text) {
    super(text);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = super.read(into, offset, length);
    for (int i = offset; i < offset + count; i++) {
      lineBytes = into[i] == '\n' || into[i] == '\r' ? 0 : lineBytes + 1;
      if (lineBytes > ProfileLimits.MAX_LINE_BYTES) {
        throw new MalformedException(
            "damaged: a line exceeds the limit of " + ProfileLimits.MAX_LINE_BYTES + " bytes");
      }
    }
    return count;
  }
}
