package dev.offloadprof.mock.internal.ptx;

import dev.offloadprof.mock.internal.ptx.machine.GlobalMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The device memory of memory.c, which is a file: the bytes, then a word for each page. */
final class MappedMemory implements GlobalMemory {
  private static final long DEVICE_BYTES = 16L << 30;
  private static final int PAGE_BYTES = 4096;

  /** A buffer holds less than 2 GiB. */
  private static final int CHUNK_BYTES = 1 << 30;

  private final ByteBuffer[] chunks = new ByteBuffer[(int) (DEVICE_BYTES / CHUNK_BYTES)];

  /** For each page, the device address at which its allocation ends; 0 if it is free. */
  private final ByteBuffer ends;

  private final long window;
  private final long hostWindow;

  /** Memory that both sides may touch has the addresses at which the application sees the file. */
  MappedMemory(Path file, long window, long hostWindow) throws IOException {
    this.window = window;
    this.hostWindow = hostWindow;
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      for (int i = 0; i < chunks.length; i++) {
        chunks[i] = map(channel, (long) i * CHUNK_BYTES, CHUNK_BYTES);
      }
      ends = map(channel, DEVICE_BYTES, DEVICE_BYTES / PAGE_BYTES * Long.BYTES);
    }
  }

  private static ByteBuffer map(FileChannel channel, long start, long size) throws IOException {
    return channel.map(FileChannel.MapMode.READ_WRITE, start, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public @Nullable ByteBuffer bufferOf(long address, int bytes) {
    long offset = offsetOf(address);
    boolean isLive =
        offset >= 0
            && offset < DEVICE_BYTES
            && window + offset + bytes <= ends.getLong((int) (offset / PAGE_BYTES) * Long.BYTES);
    return isLive ? chunks[(int) (offset / CHUNK_BYTES)] : null;
  }

  @Override
  public int indexOf(long address) {
    return (int) (offsetOf(address) & (CHUNK_BYTES - 1));
  }

  private long offsetOf(long address) {
    boolean isDevices = Long.compareUnsigned(address - window, DEVICE_BYTES) < 0;
    return address - (isDevices ? window : hostWindow);
  }
}
