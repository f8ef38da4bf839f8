package dev.offloadprof.panama.internal.hip;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Device memory from HSA. hipDeviceReset frees what hipMalloc gave but keeps the modules, whose
 * kernels would then count in freed shards.
 */
final class ResetProofMemory {
  private final List<Range> allocations = new CopyOnWriteArrayList<>();
  private final Hip hip;
  private final int ordinal;
  private volatile @Nullable Hsa bound;

  ResetProofMemory(Hip hip, int ordinal) {
    this.hip = hip;
    this.ordinal = ordinal;
  }

  private Hsa hsa() throws GpuException {
    Hsa hsa = bound;
    if (hsa == null) {
      hsa = Hsa.loaded();
      bound = hsa;
    }
    return hsa;
  }

  long allocate(long size) throws GpuException {
    long address = hsa().allocate(hsa().localPool(hsa().agentAt(hip.busId(ordinal))), size);
    allocations.add(new Range(address, size));
    return address;
  }

  /** HIP does not know these addresses, and must not be asked to copy from them. */
  boolean holds(Range range) {
    return allocations.stream().anyMatch(allocation -> allocation.contains(range));
  }

  void read(Range range, long into) throws GpuException {
    hsa().copy(into, range.address(), range.size());
  }

  void zero(Range range) throws GpuException {
    hsa().zero(range.address(), range.size());
  }

  void free(long address) throws GpuException {
    hsa().free(address);
    allocations.removeIf(allocation -> allocation.address() == address);
  }
}
