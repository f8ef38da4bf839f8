package dev.offloadprof.panama.internal.hip;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.panama.internal.HostBuffer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reaches code that the hooks found, through HSA alone. That takes none of HIP's locks, needs no
 * look-up, which could abort or load code, and is invisible to stream captures.
 */
public final class HsaAgents {
  private final Map<Long, Device> devices = new ConcurrentHashMap<>();
  private final Map<Long, Long> pools = new ConcurrentHashMap<>();
  private final Hsa hsa;

  /** To be made once the application has started HSA. */
  public HsaAgents() throws GpuException {
    this.hsa = Hsa.loaded();
  }

  public DeviceModule module(long agent, long loadDelta) throws GpuException {
    Device device = devices.get(agent);
    if (device == null) {
      device = hsa.describe(agent);
      devices.put(agent, device);
    }
    return new Code(agent, loadDelta, device);
  }

  private final class Code implements DeviceModule {
    private final long agent;
    private final long loadDelta;
    private final Device device;

    Code(long agent, long loadDelta, Device device) {
      this.agent = agent;
      this.loadDelta = loadDelta;
      this.device = device;
    }

    @Override
    public Device device() {
      return device;
    }

    @Override
    public OptionalLong loadBias() {
      return OptionalLong.of(loadDelta);
    }

    @Override
    public DeviceMemory access() {
      return new Memory(agent);
    }

    /** Only HIP knows the application's queues. */
    @Override
    public void awaitIdle() throws GpuException {
      Optional<Path> library = GpuLibrary.HIP.loaded();
      if (library.isPresent()) {
        Hip hip = new Hip(library.get());

        for (int ordinal = hip.deviceCount() - 1; ordinal >= 0; ordinal--) {
          if (hsa.isAt(agent, hip.busId(ordinal))) {
            hip.awaitIdle(ordinal);
          }
        }
      }
    }
  }

  private final class Memory implements DeviceMemory {
    private final HostBuffer host = new HostBuffer(hsa.c());
    private final long agent;

    Memory(long agent) {
      this.agent = agent;
    }

    @Override
    public Range lookUp(String symbol) throws GpuException {
      throw new GpuException("the address of " + symbol + " is not in the image");
    }

    @Override
    public ByteBuffer read(List<Range> ranges) throws GpuException {
      return host.read(ranges, (to, from) -> hsa.copy(to, from.address(), from.size()));
    }

    @Override
    public void write(long address, byte[] bytes) throws GpuException {
      hsa.copy(address, host.put(bytes), bytes.length);
    }

    @Override
    public long allocate(long size) throws GpuException {
      Long pool = pools.get(agent);
      if (pool == null) {
        pool = hsa.localPool(agent);
        pools.put(agent, pool);
      }
      return hsa.allocate(pool, size);
    }

    @Override
    public void zero(Range range) throws GpuException {
      hsa.zero(range.address(), range.size());
    }

    @Override
    public void free(long address) throws GpuException {
      hsa.free(address);
    }

    @Override
    public void close() {
      host.close();
    }
  }
}
