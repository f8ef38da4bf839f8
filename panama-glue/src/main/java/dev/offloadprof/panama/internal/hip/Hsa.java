package dev.offloadprof.panama.internal.hip;

import static dev.offloadprof.panama.internal.VendorLibrary.RESULT;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.panama.internal.VendorLibrary;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The functions of HIP's lower layer, libhsa-runtime64, that the profiler calls. */
final class Hsa {
  // From hsa.h and hsa_ext_amd.h. A test holds them equal to the bindings'.
  static final int HSA_AGENT_INFO_NAME = 0;
  static final int HSA_AMD_AGENT_INFO_BDFID = 0xA006;
  static final int HSA_AMD_AGENT_INFO_PRODUCT_NAME = 0xA009;
  static final int HSA_AMD_AGENT_INFO_DOMAIN = 0xA00F;
  static final int HSA_AMD_SEGMENT_GLOBAL = 0;
  static final int HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED = 4;
  static final int HSA_AMD_MEMORY_POOL_INFO_SEGMENT = 0;
  static final int HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS = 1;
  static final int HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED = 5;

  private static final int NAME_SIZE = 64;

  private final VendorLibrary runtime;

  /** The copy that HIP has loaded. */
  static Hsa loaded() throws GpuException {
    return new Hsa(
        GpuLibrary.HSA
            .loaded()
            .orElseThrow(() -> new GpuException("libhsa-runtime64 is not among the libraries")));
  }

  private Hsa(Path path) throws GpuException {
    this.runtime =
        new VendorLibrary(
            path,
            (function, code) ->
                new GpuException(function + " returned 0x" + Integer.toHexString(code)));
  }

  Native c() {
    return runtime.c();
  }

  Device describe(long agent) throws GpuException {
    String processor = text(agent, HSA_AGENT_INFO_NAME);
    String product = text(agent, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
    return new Device("hsa " + agent, product.isBlank() ? processor : product, processor);
  }

  private String text(long agent, int attribute) throws GpuException {
    return runtime.getText(NAME_SIZE, "hsa_agent_get_info", agent, attribute, RESULT);
  }

  /** The agent whose PCI address starts as this one does. */
  long agentAt(String busId) throws GpuException {
    for (long agent : list("hsa_iterate_agents")) {
      if (text(agent, HSA_AGENT_INFO_NAME).startsWith("gfx") && isAt(agent, busId)) {
        return agent;
      }
    }
    throw new GpuException("HSA lists no GPU at " + busId);
  }

  /** Compares PCI addresses up to their function, which tells partitions of one GPU apart. */
  boolean isAt(long agent, String busId) throws GpuException {
    long location = runtime.get("hsa_agent_get_info", agent, HSA_AMD_AGENT_INFO_BDFID, RESULT);
    long domain = runtime.get("hsa_agent_get_info", agent, HSA_AMD_AGENT_INFO_DOMAIN, RESULT);
    String prefix = "%04x:%02x:%02x.".formatted(domain, location >> 8 & 0xff, location >> 3 & 0x1f);
    return busId.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  /** The handles that a function shows to its callback, which follows the given arguments. */
  private long[] list(String function, long... first) throws GpuException {
    try (NativeMemory memory = new NativeMemory(c())) {
      long list = memory.words(new long[1 + Native.MOST_HANDLES]);
      long[] arguments = Arrays.copyOf(first, first.length + 2);
      arguments[first.length] = c().handleCollector();
      arguments[first.length + 1] = list;
      runtime.call(function, arguments);
      return LongStream.rangeClosed(1, c().word(list))
          .map(i -> c().word(list + i * Long.BYTES))
          .toArray();
    }
  }

  /** The agent's own memory. Its regions will not do: past the first GPU they are the host's. */
  long localPool(long agent) throws GpuException {
    for (long pool : list("hsa_amd_agent_iterate_memory_pools", agent)) {
      if (property(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT) == HSA_AMD_SEGMENT_GLOBAL
          && property(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED) != 0
          && (property(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS)
                  & HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED)
              != 0) {
        return pool;
      }
    }
    throw new GpuException("the device lists no memory to allocate from");
  }

  private long property(long pool, int attribute) throws GpuException {
    return runtime.get("hsa_amd_memory_pool_get_info", pool, attribute, RESULT);
  }

  long allocate(long pool, long size) throws GpuException {
    return runtime.get("hsa_amd_memory_pool_allocate", pool, size, 0, RESULT);
  }

  void free(long address) throws GpuException {
    runtime.call("hsa_memory_free", address);
  }

  void zero(long address, long size) throws GpuException {
    runtime.call("hsa_amd_memory_fill", address, 0, size / Integer.BYTES);
  }

  void copy(long to, long from, long size) throws GpuException {
    runtime.call("hsa_memory_copy", to, from, size);
  }
}
