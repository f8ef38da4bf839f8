package dev.offloadprof.panama.internal.hip;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.HostBuffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** A {@code hipModule_t}. */
record HipModule(Hip hip, long handle, int ordinal, Device device, ResetProofMemory shards)
    implements DeviceModule {

  @Override
  public DeviceMemory access() throws GpuException {
    hip.enter(ordinal);
    return new Memory(hip, handle, shards, hip.createStream(), new HostBuffer(hip.c()));
  }

  @Override
  public void awaitIdle() throws GpuException {
    hip.awaitIdle(ordinal);
  }

  /**
   * Plain copies would wait for the application's kernels and invalidate its stream captures, so
   * these use a stream of their own. It is not kept, since a device reset would destroy it.
   */
  private record Memory(Hip hip, long module, ResetProofMemory shards, long stream, HostBuffer host)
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
    public ByteBuffer read(List<Range> ranges) throws GpuException {
      ByteBuffer bytes = host.read(ranges, this::copyToHost);
      hip.synchronize(stream);
      return bytes;
    }

    private void copyToHost(long to, Range range) throws GpuException {
      if (shards.holds(range)) {
        shards.read(range, to);
        return;
      }
      for (long at = range.address(), size; at < range.end(); at += size) {
        size = copyable(at, range.end());
        hip.copyToHost(to + at - range.address(), at, size, stream);
      }
    }

    @Override
    public void write(long address, byte[] bytes) throws GpuException {
      long from = host.put(bytes);
      long end = address + bytes.length;
      for (long at = address, size; at < end; at += size) {
        size = copyable(at, end);
        hip.copyToDevice(at, from + at - address, size, stream);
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
      host.close();
    }
  }
}
