package dev.offloadprof.panama.internal.hip;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** A {@code hipModule_t}. */
record HipModule(Hip hip, long handle, int ordinal, Device device, ResetProofMemory shards)
    implements DeviceModule {

  @Override
  public DeviceMemory access() throws GpuException {
    hip.enter(ordinal);
    return new Memory(hip, handle, shards, hip.createStream());
  }

  @Override
  public void awaitIdle() throws GpuException {
    hip.awaitIdle(ordinal);
  }

  /**
   * Plain copies would wait for the application's kernels and invalidate its stream captures, so
   * these use a stream of their own. It is not kept, since a device reset would destroy it.
   */
  private record Memory(Hip hip, long module, ResetProofMemory shards, MemorySegment stream)
      implements DeviceMemory {

    @Override
    public Range lookUp(String symbol) throws GpuException {
      try {
        return hip.global(module, symbol);
      } catch (GpuException e) {
        throw DeviceMemory.missing(symbol, e);
      }
    }

    /** HIP would take a stale address for host memory, and crash on it. */
    @Override
    public void requireLoaded(Range global) throws GpuException {
      if (!hip.objectAt(global.address()).equals(Optional.of(global))) {
        throw new GpuException(GpuException.Kind.GONE, "HIP no longer knows its memory");
      }
    }

    @Override
    public void read(List<Range> ranges, MemorySegment into) throws GpuException {
      long offset = 0;
      for (Range range : ranges) {
        if (shards.holds(range)) {
          shards.read(range, into.asSlice(offset, range.size()));
          offset += range.size();
          continue;
        }
        for (long at = range.address(), size; at < range.end(); at += size, offset += size) {
          size = copyable(at, range.end());
          hip.copyToHost(into.asSlice(offset, size), at, stream);
        }
      }
      hip.synchronize(stream);
    }

    @Override
    public void write(long address, MemorySegment bytes) throws GpuException {
      long end = address + bytes.byteSize();
      for (long at = address, size; at < end; at += size) {
        size = copyable(at, end);
        hip.copyToDevice(at, bytes.asSlice(at - address, size), stream);
      }
      hip.synchronize(stream);
    }

    /** A copy that starts in a symbol which anyone has looked up may not run past its end. */
    private long copyable(long start, long end) throws GpuException {
      return Math.min(end, hip.objectAt(start).map(Range::end).orElse(end)) - start;
    }

    @Override
    public long allocate(long size) throws GpuException {
      return shards.allocate(size);
    }

    @Override
    public void zero(Range range) throws GpuException {
      shards.zero(range);
    }

    @Override
    public void free(long address) throws GpuException {
      shards.free(address);
    }

    @Override
    public void close() {
      hip.destroyStream(stream);
    }
  }
}
