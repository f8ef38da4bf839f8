package dev.offloadprof.panama.internal.cuda;

import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.gpu.GpuException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Keeps the handles of contexts safe to use, where no hook tells of their end. The driver frees a
 * destroyed context's handle, and crashes on it, unless it is on some thread's stack: then calls
 * just fail. So one idle thread has them all on its stack. That keeps none of their resources.
 */
final class HeldContexts {
  private final ExecutorService holder =
      Executors.newSingleThreadExecutor(work -> Threads.daemon("offloadprof-contexts", work));

  /** Belongs to the holder's thread. */
  private final Set<Long> held = new HashSet<>();

  private final Cuda cuda;

  HeldContexts(Cuda cuda) {
    this.cuda = cuda;
  }

  /** The context must be alive until this returns. */
  void hold(long context) throws GpuException {
    Optional<GpuException> failure =
        CompletableFuture.supplyAsync(() -> push(context), holder).join();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private Optional<GpuException> push(long context) {
    try {
      if (!held.contains(context)) {
        cuda.push(context);
        held.add(context);
      }
      return Optional.empty();
    } catch (GpuException e) {
      return Optional.of(e);
    }
  }
}
