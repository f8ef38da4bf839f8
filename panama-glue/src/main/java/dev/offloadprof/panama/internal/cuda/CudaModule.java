package dev.offloadprof.panama.internal.cuda;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A {@code CUmodule} in its context. */
record CudaModule(Cuda cuda, long context, long handle, Device device) implements DeviceModule {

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
      return new Memory(cuda, handle, cuda.createStream());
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
  private record Memory(Cuda cuda, long module, MemorySegment stream) implements DeviceMemory {

    @Override
    public Range lookUp(String symbol) throws GpuException {
      try {
        return cuda.global(module, symbol);
      } catch (GpuException e) {
        throw DeviceMemory.missing(symbol, e);
      }
    }

    @Override
    public void read(List<Range> ranges, MemorySegment into) throws GpuException {
      long offset = 0;
      for (Range range : ranges) {
        cuda.copyToHost(into.asSlice(offset, range.size()), range.address(), stream);
        offset += range.size();
      }
      cuda.synchronize(stream);
    }

    @Override
    public void write(long address, MemorySegment bytes) throws GpuException {
      cuda.copyToDevice(address, bytes, stream);
      cuda.synchronize(stream);
    }

    @Override
    public long allocate(long size) throws GpuException {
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
