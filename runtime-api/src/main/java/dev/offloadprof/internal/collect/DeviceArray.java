package dev.offloadprof.internal.collect;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** One host array whose pieces lie anywhere in device memory. */
final class DeviceArray {
  /** Small enough to stay in the cache between the copy and its use. */
  private static final int SCRATCH_SIZE = 1 << 20;

  /** One per thread, since a thread that hung in a copy may wake up and finish it. */
  private static final ThreadLocal<MemorySegment> SCRATCH =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(SCRATCH_SIZE, Long.BYTES));

  private final List<Range> pieces;
  private final List<List<Range>> batches = new ArrayList<>();
  private final long size;

  DeviceArray(List<Range> parts) {
    pieces = parts.stream().filter(part -> part.size() > 0).toList();
    size = pieces.stream().mapToLong(Range::size).sum();
    long room = 0;
    for (Range piece : pieces) {
      for (long done = 0; done < piece.size(); ) {
        if (room == 0) {
          batches.add(new ArrayList<>());
          room = SCRATCH_SIZE;
        }
        long taken = Math.min(room, piece.size() - done);
        batches.getLast().add(new Range(piece.address() + done, taken));
        room -= taken;
        done += taken;
      }
    }
  }

  static MemorySegment scratch() {
    return SCRATCH.get();
  }

  List<Range> pieces() {
    return pieces;
  }

  boolean isEmpty() {
    return size == 0;
  }

  long[] readWords(DeviceMemory memory) throws GpuException {
    long[] words = new long[Math.toIntExact(size / Long.BYTES)];
    readInto(memory, MemorySegment.ofArray(words));
    return words;
  }

  byte[] readBytes(DeviceMemory memory) throws GpuException {
    byte[] bytes = new byte[Math.toIntExact(size)];
    readInto(memory, MemorySegment.ofArray(bytes));
    return bytes;
  }

  private void readInto(DeviceMemory memory, MemorySegment array) throws GpuException {
    for (int i = 0; i < batches.size(); i++) {
      MemorySegment batch = readBatch(memory, i);
      MemorySegment.copy(batch, 0, array, (long) i * SCRATCH_SIZE, batch.byteSize());
    }
  }

  /** The sum of the words, without keeping them. */
  long readTotal(DeviceMemory memory) throws GpuException {
    long total = 0;
    for (int i = 0; i < batches.size(); i++) {
      MemorySegment batch = readBatch(memory, i);
      for (int word = 0, words = (int) batch.byteSize() / Long.BYTES; word < words; word++) {
        total += batch.getAtIndex(JAVA_LONG, word);
      }
    }
    return total;
  }

  private MemorySegment readBatch(DeviceMemory memory, int index) throws GpuException {
    MemorySegment into =
        scratch().asSlice(0, Math.min(SCRATCH_SIZE, size - (long) index * SCRATCH_SIZE));
    memory.read(batches.get(index), into);
    return into;
  }

  /** Sets every byte, writing only the pieces that differ: there may be thousands. */
  void fill(DeviceMemory memory, byte value) throws GpuException {
    for (int i = 0; i < batches.size(); i++) {
      MemorySegment batch = readBatch(memory, i);
      long offset = 0;
      for (Range piece : batches.get(i)) {
        MemorySegment bytes = batch.asSlice(offset, piece.size());
        if (!holdsOnly(bytes, value)) {
          memory.write(piece.address(), bytes.fill(value));
        }
        offset += piece.size();
      }
    }
  }

  private static boolean holdsOnly(MemorySegment bytes, byte value) {
    for (long i = 0; i < bytes.byteSize(); i++) {
      if (bytes.get(JAVA_BYTE, i) != value) {
        return false;
      }
    }
    return true;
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
