package dev.offloadprof.internal.collect;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One host array whose pieces lie anywhere in device memory. */
final class DeviceArray {
  private final List<Range> pieces;
  private final List<List<Range>> batches = new ArrayList<>();
  private final long size;

  DeviceArray(List<Range> parts) {
    pieces = parts.stream().filter(part -> part.size() > 0).toList();
    size = Range.totalSize(pieces);
    long room = 0;
    for (Range piece : pieces) {
      for (long done = 0; done < piece.size(); ) {
        if (room == 0) {
          batches.add(new ArrayList<>());
          room = DeviceMemory.MOST_BYTES_PER_READ;
        }
        long taken = Math.min(room, piece.size() - done);
        batches.get(batches.size() - 1).add(new Range(piece.address() + done, taken));
        room -= taken;
        done += taken;
      }
    }
  }

  List<Range> pieces() {
    return pieces;
  }

  boolean isEmpty() {
    return size == 0;
  }

  long[] readWords(DeviceMemory memory) throws GpuException {
    return readWords(memory, null);
  }

  /** Fills and returns {@code spare} if it has this array's size, and else a new array. */
  long[] readWords(DeviceMemory memory, long @Nullable [] spare) throws GpuException {
    int count = Math.toIntExact(size / Long.BYTES);
    LongBuffer words =
        LongBuffer.wrap(spare != null && spare.length == count ? spare : new long[count]);
    for (List<Range> batch : batches) {
      words.put(memory.read(batch).asLongBuffer());
    }
    return words.array();
  }

  byte[] readBytes(DeviceMemory memory) throws GpuException {
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(size));
    for (List<Range> batch : batches) {
      bytes.put(memory.read(batch));
    }
    return bytes.array();
  }

  /** The sum of the words, without keeping them. */
  long readTotal(DeviceMemory memory) throws GpuException {
    long total = 0;
    for (List<Range> batch : batches) {
      LongBuffer words = memory.read(batch).asLongBuffer();
      for (int i = 0, count = words.limit(); i < count; i++) {
        total += words.get(i);
      }
    }
    return total;
  }

  /** Sets every byte, writing only the pieces that differ: there may be thousands. */
  void fill(DeviceMemory memory, byte value) throws GpuException {
    for (List<Range> batch : batches) {
      byte[] present = new byte[(int) Range.totalSize(batch)];
      memory.read(batch).get(present);
      int offset = 0;
      for (Range piece : batch) {
        byte[] wanted = new byte[(int) piece.size()];
        Arrays.fill(wanted, value);
        if (!Arrays.equals(present, offset, offset + wanted.length, wanted, 0, wanted.length)) {
          memory.write(piece.address(), wanted);
        }
        offset += wanted.length;
      }
    }
  }

  /** The bytes whose indices pass the test. */
  DeviceArray where(IntPredicate test) {
    List<Range> chosen = new ArrayList<>();
    int first = 0;
    for (Range piece : pieces()) {
      for (int start = 0, end; start < piece.size(); start = end + 1) {
        end = start;
        while (end < piece.size() && test.test(first + end)) {
          end++;
        }
        if (end > start) {
          chosen.add(new Range(piece.address() + start, end - start));
        }
      }
      first += (int) piece.size();
    }
    return new DeviceArray(chosen);
  }
}
