package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.Range;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;

/**
 * A module that the hooks found. It cannot be unloaded while it is being read, and once it has
 * been, reads are served from what the hook saved.
 */
final class HookedModule implements LoadHooks.Found {
  private final HookLibrary hooks;
  private final long id;
  private final GpuLibrary library;
  private final long handle;
  private final GpuRuntime.Opener opener;
  private volatile List<Range> kept = List.of();

  HookedModule(
      HookLibrary hooks, long id, GpuLibrary library, long handle, GpuRuntime.Opener opener) {
    this.hooks = hooks;
    this.id = id;
    this.library = library;
    this.handle = handle;
    this.opener = opener;
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public GpuLibrary library() {
    return library;
  }

  @Override
  public long handle() {
    return handle;
  }

  @Override
  public DeviceModule open() throws GpuException {
    // An agent outlives its code, which the hook then saves whole. A context need not.
    if (library == GpuLibrary.HIP) {
      return new Guarded(opener.open());
    }
    if (!hooks.pin(id)) {
      throw SavedMemory.gone();
    }
    try {
      return new Guarded(opener.open());
    } finally {
      hooks.unpin(id);
    }
  }

  @Override
  public void keep(List<Range> ranges, long allocation) {
    kept = ranges;
    hooks.watch(id, ranges, allocation);
  }

  @Override
  public void ignore() {
    hooks.watch(id, List.of(), 0);
  }

  private final class Guarded implements DeviceModule {
    private final DeviceModule live;

    Guarded(DeviceModule live) {
      this.live = live;
    }

    @Override
    public Device device() {
      return live.device();
    }

    @Override
    public OptionalLong loadBias() {
      return live.loadBias();
    }

    @Override
    public DeviceMemory access() throws GpuException {
      if (!hooks.pin(id)) {
        return new SavedMemory(hooks.c(), kept, hooks.saved(id));
      }
      try {
        return new Pinned(live.access());
      } catch (GpuException | RuntimeException e) {
        hooks.unpin(id);
        throw e;
      }
    }

    /** HIP's wait takes locks that an unloading thread may hold, so it must not hold a pin. */
    @Override
    public void awaitIdle() throws GpuException {
      if (library == GpuLibrary.HIP) {
        live.awaitIdle();
      } else if (hooks.pin(id)) {
        try {
          live.awaitIdle();
        } finally {
          hooks.unpin(id);
        }
      }
    }
  }

  private final class Pinned implements DeviceMemory {
    private final DeviceMemory memory;

    Pinned(DeviceMemory memory) {
      this.memory = memory;
    }

    @Override
    public Range lookUp(String symbol) throws GpuException {
      return memory.lookUp(symbol);
    }

    @Override
    public ByteBuffer read(List<Range> ranges) throws GpuException {
      return memory.read(ranges);
    }

    @Override
    public long[] readSum(long address, int words, int copies) throws GpuException {
      return memory.readSum(address, words, copies);
    }

    @Override
    public void write(long address, byte[] bytes) throws GpuException {
      memory.write(address, bytes);
    }

    @Override
    public long allocate(long size) throws GpuException {
      return memory.allocate(size);
    }

    @Override
    public void zero(Range range) throws GpuException {
      memory.zero(range);
    }

    @Override
    public void free(long address) throws GpuException {
      memory.free(address);
    }

    @Override
    public void close() {
      try {
        memory.close();
      } finally {
        hooks.unpin(id);
      }
    }
  }
}
