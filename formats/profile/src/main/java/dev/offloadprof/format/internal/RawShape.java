package dev.offloadprof.format.internal;

import dev.offloadprof.format.internal.RawLayout.Field;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the counters of a raw profile lie, by its checked records. All profiles of one program have
 * the same shape.
 */
public final class RawShape {
  private static final int HEAP_PER_RECORD = 64;

  private final int slots;
  private final Runs counters;
  private final Runs uniform;
  private final Runs bitmap;

  public RawShape(RawSections raw, HeapBudget heap) throws MalformedException {
    heap.spend(raw.functionCount(), HEAP_PER_RECORD, "the function records");
    RawLayout layout = raw.layout();
    ByteBuffer records = raw.records();
    counters = new Runs("counters", raw.counters(), RawLayout.counterBytes(raw.flags()));
    uniform = new Runs("uniform counters", raw.uniform(), Long.BYTES);
    bitmap = new Runs("bitmap", raw.bitmap(), 1);
    slots = records.limit() == 0 ? 1 : (int) layout.get(records, 0, Field.SLOTS_MINUS_ONE) + 1;
    for (int at = 0; at < records.limit(); at += layout.recordSize()) {
      layout.checkRecord(records, at);
      long counterCount = layout.get(records, at, Field.COUNTER_COUNT);
      if (layout.get(records, at, Field.SLOTS_MINUS_ONE) + 1 != slots) {
        throw new MalformedException("damaged: its functions differ in their number of slots");
      }

      // A pointer is relative to its own record, and a delta to the first record.
      counters.add(
          layout.get(records, at, Field.COUNTER_POINTER) + at - raw.countersDelta(),
          counterCount * slots);
      bitmap.add(
          layout.get(records, at, Field.BITMAP_POINTER) + at - raw.bitmapDelta(),
          layout.get(records, at, Field.BITMAP_BYTE_COUNT));
      if (raw.uniform().limit() > 0) {
        uniform.add(
            layout.get(records, at, Field.UNIFORM_POINTER) + at - raw.uniformDelta(), counterCount);
      }
    }
    // Each reader makes one array for each of these.
    heap.spend((long) counters.total + uniform.total, Long.BYTES, "the counters");
    heap.spend(bitmap.total, 1, "the bitmap");
  }

  public int slots() {
    return slots;
  }

  /** The counters of all functions, times the slots. */
  public int cellCount() {
    return counters.total;
  }

  public int bitmapSize() {
    return bitmap.total;
  }

  public boolean hasUniform() {
    return uniform.total > 0;
  }

  /** Copies the counters in function order. A covered byte, which is 0, becomes 1. */
  public void readCounters(ByteBuffer section, long[] into) {
    counters.gather(section, into);
  }

  public void readUniform(ByteBuffer section, long[] into) {
    uniform.gather(section, into);
  }

  public void readBitmap(ByteBuffer section, byte[] into) {
    int done = 0;
    for (Run run : bitmap.runs) {
      section.get(run.start, into, done, run.length);
      done += run.length;
    }
  }

  private static final class Run {
    final int start;
    int length;

    Run(int start) {
      this.start = start;
    }
  }

  /** The functions' parts of one section, in items. Neighbours join, so one run is the rule. */
  private static final class Runs {
    /** Records can share counters, as those of an overridden weak function do, but not wildly. */
    private static final int MAX_SHARING = 8;

    final List<Run> runs = new ArrayList<>();
    final String what;
    final int itemSize;
    final int capacity;
    int total;

    Runs(String what, ByteBuffer section, int itemSize) {
      this.what = what;
      this.itemSize = itemSize;
      capacity = section.limit() / itemSize;
    }

    void add(long byteOffset, long length) throws MalformedException {
      if (length == 0) {
        return;
      }
      long start = byteOffset / itemSize;
      if (byteOffset < 0 || byteOffset % itemSize != 0 || start > capacity - length) {
        throw new MalformedException("damaged: a function record points outside the " + what);
      }
      if (total + length > Math.min((long) capacity * MAX_SHARING, Integer.MAX_VALUE / 2)) {
        throw new MalformedException("damaged: too many functions share the same " + what);
      }
      if (runs.isEmpty()
          || runs.get(runs.size() - 1).start + runs.get(runs.size() - 1).length != start) {
        runs.add(new Run((int) start));
      }
      runs.get(runs.size() - 1).length += (int) length;
      total += (int) length;
    }

    void gather(ByteBuffer section, long[] into) {
      LongBuffer words = section.asLongBuffer();
      int done = 0;
      for (Run run : runs) {
        if (itemSize == Long.BYTES) {
          words.get(run.start, into, done, run.length);
        } else {
          for (int i = 0; i < run.length; i++) {
            into[done + i] = section.get(run.start + i) == 0 ? 1 : 0;
          }
        }
        done += run.length;
      }
    }
  }
}
