package dev.offloadprof.panama.internal.cuda;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** A {@code CUmodule} in its context. */
final class CudaModule implements DeviceModule {
  /** From this many globals or bytes on, a kernel and one copy beat plain copies. */
  private static final int MANY_GLOBALS = 64;

  private static final long MANY_BYTES = 1 << 20;

  private final Cuda cuda;
  private final long context;
  private final long handle;
  private final Device device;
  private volatile Optional<Gatherer> gatherer = Optional.empty();

  private CudaModule(Cuda cuda, long context, long handle, Device device) {
    this.cuda = cuda;
    this.context = context;
    this.handle = handle;
    this.device = device;
  }

  @Override
  public Device device() {
    return device;
  }

  static CudaModule open(Cuda cuda, long context, long handle) throws GpuException {
    try {
      cuda.enter(context);
      return new CudaModule(cuda, context, handle, cuda.describe(context));
    } finally {
      cuda.leave();
    }
  }

  @Override
  public DeviceMemory access() throws GpuException {
    try {
      cuda.enter(context);
      return new Memory(cuda.createStream());
    } catch (GpuException e) {
      cuda.leave();
      throw e;
    }
  }

  /** cuCtxSynchronize would invalidate every stream capture. cuMemFree waits just the same. */
  @Override
  public void awaitIdle() throws GpuException {
    try {
      cuda.enter(context);
      cuda.free(cuda.allocate(1));
    } finally {
      cuda.leave();
    }
  }

  /** Copies go on a stream of their own, so that they wait for no kernel and break no capture. */
  private final class Memory implements DeviceMemory {
    private final MemorySegment stream;
    private int lookUps;

    Memory(MemorySegment stream) {
      this.stream = stream;
    }

    /** Loading a kernel may wait for the device, so it is done while the module is being set up. */
    private void expectLargeReads() {
      gatherer = Gatherer.of(cuda, context);
    }

    @Override
    public Range lookUp(String symbol) throws GpuException {
      if (++lookUps == MANY_GLOBALS) {
        expectLargeReads();
      }
      try {
        return cuda.global(handle, symbol);
      } catch (GpuException e) {
        throw DeviceMemory.missing(symbol, e);
      }
    }

    @Override
    public void read(List<Range> ranges, MemorySegment into) throws GpuException {
      if (ranges.size() >= MANY_GLOBALS && gatherer.isPresent()) {
        gatherer.get().gather(ranges, into, stream);
        return;
      }
      long offset = 0;
      for (Range range : ranges) {
        cuda.copyToHost(into.asSlice(offset, range.size()), range.address(), stream);
        offset += range.size();
      }
      cuda.synchronize(stream);
    }

    @Override
    public long[] readSum(long address, int words, int copies, MemorySegment scratch)
        throws GpuException {
      return (long) words * copies * Long.BYTES >= MANY_BYTES && gatherer.isPresent()
          ? gatherer.get().sum(address, words, copies, scratch, stream)
          : DeviceMemory.super.readSum(address, words, copies, scratch);
    }

    @Override
    public void write(long address, MemorySegment bytes) throws GpuException {
      cuda.copyToDevice(address, bytes, stream);
      cuda.synchronize(stream);
    }

    @Override
    public long allocate(long size) throws GpuException {
      if (size >= 3 * MANY_BYTES) { // Shards are summed one plane of up to three at a time.
        expectLargeReads();
      }
      return cuda.allocate(size);
    }

    @Override
    public void zero(Range range) throws GpuException {
      cuda.zero(range.address(), range.size(), stream);
      cuda.synchronize(stream);
    }

    @Override
    public void free(long address) throws GpuException {
      cuda.free(address);
    }

    @Override
    public void close() {
      cuda.destroyStream(stream);
      cuda.leave();
    }
  }
}
