package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.nativelib.Native;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The host's copy of an unloaded module's counters, at their old device addresses. */
final class SavedMemory implements DeviceMemory {
  /** The host's ranges, by their device addresses. */
  private final NavigableMap<Long, Range> byAddress = new TreeMap<>();

  private final Native c;

  /** {@code saved} holds the ranges end to end, unless they could not be saved. */
  SavedMemory(Native c, List<Range> ranges, Optional<Range> saved) {
    this.c = c;
    if (saved.isPresent() && saved.get().size() >= Range.totalSize(ranges)) {
      long next = saved.get().address();
      for (Range range : ranges) {
        byAddress.put(range.address(), new Range(next, range.size()));
        next += range.size();
      }
    }
  }

  static GpuException gone() {
    return new GpuException(
        GpuException.Kind.GONE, "it was unloaded, and its last counts could not be copied");
  }

  private ByteBuffer view(Range range) throws GpuException {
    Map.Entry<Long, Range> saved = byAddress.floorEntry(range.address());
    if (saved == null || !new Range(saved.getKey(), saved.getValue().size()).contains(range)) {
      throw gone();
    }
    return c.view(saved.getValue().address() + range.address() - saved.getKey(), range.size());
  }

  @Override
  public ByteBuffer read(List<Range> ranges) throws GpuException {
    if (ranges.size() == 1) {
      return view(ranges.get(0));
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) Range.totalSize(ranges));
    for (Range range : ranges) {
      bytes.put(view(range));
    }
    return bytes.flip().order(ByteOrder.nativeOrder());
  }

  /** A reset clears flags here too, if it comes before the last collection. */
  @Override
  public void write(long address, byte[] bytes) throws GpuException {
    view(new Range(address, bytes.length)).put(bytes);
  }

  @Override
  public Range lookUp(String symbol) throws GpuException {
    throw gone();
  }

  @Override
  public long allocate(long size) throws GpuException {
    throw gone();
  }

  @Override
  public void zero(Range range) throws GpuException {
    throw gone();
  }

  @Override
  public void free(long address) throws GpuException {
    throw gone();
  }

  @Override
  public void close() {}
}
