package dev.offloadprof.panama.internal.hip;

import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.bindings.hip.HipHeaders;
import dev.offloadprof.bindings.hip.hsa_agent_get_info_fn;
import dev.offloadprof.bindings.hip.hsa_amd_agent_iterate_memory_pools_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_fill_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_pool_allocate_fn;
import dev.offloadprof.bindings.hip.hsa_amd_memory_pool_get_info_fn;
import dev.offloadprof.bindings.hip.hsa_memory_copy_fn;
import dev.offloadprof.bindings.hip.hsa_memory_free_fn;
import dev.offloadprof.bindings.hip.hsa_pool_visitor;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.panama.internal.Calls;
import dev.offloadprof.panama.internal.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The functions of HIP's lower layer, libhsa-runtime64, that the profiler calls. */
final class Hsa {
  private static final int NAME_SIZE = 64;

  private final Calls calls;

  /** The copy that HIP has loaded. */
  static Hsa loaded() throws GpuException {
    return new Hsa(
        GpuLibrary.HSA
            .loaded()
            .orElseThrow(() -> new GpuException("libhsa-runtime64 is not among the libraries")));
  }

  private Hsa(Path path) throws GpuException {
    this.calls =
        new Calls(
            SharedLibrary.open(path),
            (function, code) ->
                new GpuException(function + " returned 0x" + Integer.toHexString(code)));
  }

  /** Agents and pools are structures of one word, passed by value. */
  private static MemorySegment handle(long value) {
    return MemorySegment.ofArray(new long[] {value});
  }

  Device describe(long agent) throws GpuException {
    String processor = text(agent, HipHeaders.HSA_AGENT_INFO_NAME());
    String product = text(agent, HipHeaders.HSA_AMD_AGENT_INFO_PRODUCT_NAME());
    return new Device("hsa " + agent, product.isBlank() ? processor : product, processor);
  }

  /** The PCI address up to its function, which tells partitions of one GPU apart. */
  private String busPrefix(long agent) throws GpuException {
    int location = number(agent, HipHeaders.HSA_AMD_AGENT_INFO_BDFID());
    int domain = number(agent, HipHeaders.HSA_AMD_AGENT_INFO_DOMAIN());
    return "%04x:%02x:%02x.".formatted(domain, location >> 8 & 0xff, location >> 3 & 0x1f);
  }

  private String text(long agent, int attribute) throws GpuException {
    return calls.forString(
        "hsa_agent_get_info",
        NAME_SIZE,
        (f, value) -> hsa_agent_get_info_fn.invoke(f, handle(agent), attribute, value));
  }

  private int number(long agent, int attribute) throws GpuException {
    return calls.forInt(
        "hsa_agent_get_info",
        (f, value) -> hsa_agent_get_info_fn.invoke(f, handle(agent), attribute, value));
  }

  /** The agent whose PCI address starts as this one does. */
  long agentAt(String busId) throws GpuException {
    List<Long> agents = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment visitor = collector(agents, arena);
      // The two arguments are pointers, as a copy's first two are; a C function ignores a third.
      calls.call(
          "hsa_iterate_agents", f -> hsa_memory_copy_fn.invoke(f, visitor, MemorySegment.NULL, 0));
    }
    for (long agent : agents) {
      if (text(agent, HipHeaders.HSA_AGENT_INFO_NAME()).startsWith("gfx") && isAt(agent, busId)) {
        return agent;
      }
    }
    throw new GpuException("HSA lists no GPU at " + busId);
  }

  boolean isAt(long agent, String busId) throws GpuException {
    String prefix = busPrefix(agent);
    return busId.regionMatches(true, 0, prefix, 0, prefix.length());
  }

  /** A callback that lists the agents or pools that it is shown. */
  private static MemorySegment collector(List<Long> handles, Arena arena) {
    return hsa_pool_visitor.allocate(
        (handle, _) -> {
          handles.add(handle.get(JAVA_LONG, 0));
          return HipHeaders.HSA_STATUS_SUCCESS();
        },
        arena);
  }

  /** The agent's own memory. Its regions will not do: past the first GPU they are the host's. */
  long localPool(long agent) throws GpuException {
    List<Long> pools = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment visitor = collector(pools, arena);
      calls.call(
          "hsa_amd_agent_iterate_memory_pools",
          f ->
              hsa_amd_agent_iterate_memory_pools_fn.invoke(
                  f, handle(agent), visitor, MemorySegment.NULL));
    }
    for (long pool : pools) {
      if (property(pool, HipHeaders.HSA_AMD_MEMORY_POOL_INFO_SEGMENT())
              == HipHeaders.HSA_AMD_SEGMENT_GLOBAL()
          && property(pool, HipHeaders.HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED()) != 0
          && (property(pool, HipHeaders.HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS())
                  & HipHeaders.HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED())
              != 0) {
        return pool;
      }
    }
    throw new GpuException("the device lists no memory to allocate from");
  }

  private int property(long pool, int attribute) throws GpuException {
    return calls.forInt(
        "hsa_amd_memory_pool_get_info",
        (f, value) -> hsa_amd_memory_pool_get_info_fn.invoke(f, handle(pool), attribute, value));
  }

  long allocate(long pool, long size) throws GpuException {
    return calls.forLong(
        "hsa_amd_memory_pool_allocate",
        (f, result) -> hsa_amd_memory_pool_allocate_fn.invoke(f, handle(pool), size, 0, result));
  }

  void free(long address) throws GpuException {
    calls.call("hsa_memory_free", f -> hsa_memory_free_fn.invoke(f, ofAddress(address)));
  }

  void zero(long address, long size) throws GpuException {
    calls.call(
        "hsa_amd_memory_fill",
        f -> hsa_amd_memory_fill_fn.invoke(f, ofAddress(address), 0, size / Integer.BYTES));
  }

  void copy(MemorySegment to, MemorySegment from, long size) throws GpuException {
    calls.call("hsa_memory_copy", f -> hsa_memory_copy_fn.invoke(f, to, from, size));
  }
}
