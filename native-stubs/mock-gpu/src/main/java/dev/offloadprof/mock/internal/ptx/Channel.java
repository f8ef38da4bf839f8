package dev.offloadprof.mock.internal.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** A pair of pipes to the application, as in simulator.h. They carry numbers and runs of bytes. */
final class Channel {
  private final DataInputStream in;
  private final DataOutputStream out;

  /** Java can reach an inherited descriptor only by its name. */
  Channel(int firstDescriptor) throws IOException {
    in =
        new DataInputStream(
            new BufferedInputStream(new FileInputStream(inherited(firstDescriptor).toFile())));
    out =
        new DataOutputStream(
            new BufferedOutputStream(
                new FileOutputStream(inherited(firstDescriptor + 1).toFile())));
  }

  static Path inherited(int descriptor) {
    return Path.of("/proc/self/fd/" + descriptor);
  }

  /** Sends what has been written first, since the application may be waiting for that. */
  long read() {
    try {
      out.flush();
      return in.readLong();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  byte[] readBytes() {
    try {
      return in.readNBytes(Math.toIntExact(read()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With a character for each byte. */
  String readText() {
    return new String(readBytes(), ISO_8859_1);
  }

  Channel write(long number) {
    try {
      out.writeLong(number);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Channel write(String text) {
    return write(text.getBytes(ISO_8859_1));
  }

  Channel write(byte[] bytes) {
    try {
      write(bytes.length).out.write(bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
