package dev.offloadprof.codeobject.internal.amdgpu;

import dev.offloadprof.codeobject.internal.io.Bytes;

/** Virtual addresses from {@code start} up to {@code end}. */
record Range(long start, long end) {
  static final Range EMPTY = new Range(0, 0);

  long size() {
    return end - start;
  }

  boolean holds(long address, long size) {
    return Bytes.fits(address - start, size, size());
  }

  // A record's own methods are linked at their first call, which costs a module load some 20 ms.
  boolean isSameAs(Range other) {
    return start == other.start && end == other.end;
  }
}
