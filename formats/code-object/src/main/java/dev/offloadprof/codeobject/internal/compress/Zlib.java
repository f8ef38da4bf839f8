package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Source;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** zlib streams, through the JDK's inflater. */
final class Zlib {
  private Zlib() {}

  static int decompress(Bytes stream, byte[] output) throws CodeObjectException {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(stream.asBuffer());
      int produced = inflater.inflate(output);
      if (inflater.inflate(new byte[1]) != 0 || !inflater.finished()) {
        throw Compression.ZLIB.damaged("it does not end where its header says");
      }
      return produced;
    } catch (DataFormatException e) {
      throw Compression.ZLIB.damaged(String.valueOf(e.getMessage()));
    } finally {
      inflater.end();
    }
  }

  /**
   * Only inflating finds the end. Input is asked for piecewise, and never far beyond the stream.
   */
  static long end(Source source, long start, long size) throws CodeObjectException {
    byte[] discarded = new byte[1 << 14];
    Inflater inflater = new Inflater();
    try {
      while (!inflater.finished()) {
        if (inflater.needsDictionary() || inflater.getBytesWritten() > size) {
          throw Compression.ZLIB.damaged("it does not end where its header says");
        }
        if (inflater.needsInput()) {
          Bytes more = source.readSome(start + inflater.getBytesRead());
          if (more.length() == 0) {
            throw Compression.ZLIB.damaged("it is cut off");
          }
          inflater.setInput(more.asBuffer());
        }
        inflater.inflate(discarded);
      }
      return start + inflater.getBytesRead();
    } catch (DataFormatException e) {
      throw Compression.ZLIB.damaged(String.valueOf(e.getMessage()));
    } finally {
      inflater.end();
    }
  }
}
