package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The host's copy of an unloaded module's counters, at their old device addresses. */
final class SavedMemory implements DeviceMemory {
  private final NavigableMap<Long, MemorySegment> byAddress = new TreeMap<>();

  /** {@code bytes} holds the ranges end to end, unless they could not be saved. */
  SavedMemory(List<Range> ranges, Optional<MemorySegment> bytes) {
    long offset = 0;
    for (Range range : bytes.isPresent() ? ranges : List.<Range>of()) {
      byAddress.put(range.address(), bytes.orElseThrow().asSlice(offset, range.size()));
      offset += range.size();
    }
  }

  static GpuException gone() {
    return new GpuException(
        GpuException.Kind.GONE, "it was unloaded, and its last counts could not be copied");
  }

  private MemorySegment slice(Range range) throws GpuException {
    Map.Entry<Long, MemorySegment> saved = byAddress.floorEntry(range.address());
    if (saved == null || !new Range(saved.getKey(), saved.getValue().byteSize()).contains(range)) {
      throw gone();
    }
    return saved.getValue().asSlice(range.address() - saved.getKey(), range.size());
  }

  @Override
  public void read(List<Range> ranges, MemorySegment into) throws GpuException {
    long offset = 0;
    for (Range range : ranges) {
      into.asSlice(offset).copyFrom(slice(range));
      offset += range.size();
    }
  }

  /** A reset clears flags here too, if it comes before the last collection. */
  @Override
  public void write(long address, MemorySegment bytes) throws GpuException {
    slice(new Range(address, bytes.byteSize())).copyFrom(bytes);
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
