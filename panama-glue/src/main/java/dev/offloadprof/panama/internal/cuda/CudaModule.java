package dev.offloadprof.panama.internal.cuda;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.HostBuffer;
import java.nio.ByteBuffer;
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
    private final long stream;
    private final HostBuffer host = new HostBuffer(cuda.c());
    private int lookUps;

    Memory(long stream) {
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
    public ByteBuffer read(List<Range> ranges) throws GpuException {
      if (ranges.size() >= MANY_GLOBALS && gatherer.isPresent()) {
        return gatherer.get().gather(ranges, host, stream);
      }
      ByteBuffer bytes =
          host.read(ranges, (to, from) -> cuda.copyToHost(to, from.address(), from.size(), stream));
      cuda.synchronize(stream);
      return bytes;
    }

    @Override
    public long[] readSum(long address, int words, int copies) throws GpuException {
      return (long) words * copies * Long.BYTES >= MANY_BYTES && gatherer.isPresent()
          ? gatherer.get().sum(address, words, copies, host, stream)
          : DeviceMemory.super.readSum(address, words, copies);
    }

    @Override
    public void write(long address, byte[] bytes) throws GpuException {
      cuda.copyToDevice(address, host.put(bytes), bytes.length, stream);
      cuda.synchronize(stream);
    }

    @Override
    public long allocate(long size) throws GpuException {
      if (size >= 3 * MANY_BYTES) { // Shards are summed a plane at a time.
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
      host.close();
      cuda.leave();
    }
  }
}
