package dev.offloadprof.internal.collect;

import dev.offloadprof.internal.TaskThread;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.gpu.GpuException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/**
 * Makes GPU calls on a platform thread of the profiler's own, whose current device and last error
 * are nobody's concern. A native call cannot be cancelled, so a thread that hangs in one is left
 * behind and replaced. For use by one thread.
 */
public final class GpuThread {
  /** One call may hang for a reason of its own. After this many, it is the device. */
  private static final int MOST_HANGS_PER_DEVICE = 2;

  private record Hang(Object subject, Object device, Future<?> call) {}

  private final String name;
  private final List<Hang> hangs = new ArrayList<>();
  private TaskThread executor;

  /** Work that may outlive its caller's wait, and so changes nothing that the caller owns. */
  public interface Task<T> {
    T run() throws GpuException;
  }

  /**
   * The time that one operation may lose to hangs. Each call gets half of what is left, so that one
   * module that hangs costs the others nothing, and the sum stays below the limit.
   */
  public static final class Patience {
    private long nanosLeft;

    public Patience(Duration limit) {
      nanosLeft = limit.toNanos();
    }

    /** Waits for one of so many parts of what is left, and loses that part if it is in vain. */
    public <T> T await(Future<T> result, int parts) throws ExecutionException, TimeoutException {
      long wait = nanosLeft / parts;
      try {
        return Threads.await(result, wait);
      } catch (TimeoutException e) {
        nanosLeft -= wait;
        throw e;
      }
    }
  }

  public GpuThread(String name) {
    this.name = name;
    this.executor = new TaskThread(name);
  }

  /** Runs the task, unless an earlier one about the same {@code subject} still hangs. */
  public <T> T call(Object subject, Patience patience, Task<T> task) throws GpuException {
    return call(subject, subject, patience, task);
  }

  /** The same, and a device that hangs cannot use up the patience that the others need. */
  <T> T call(Object subject, Object device, Patience patience, Task<T> task) throws GpuException {
    hangs.removeIf(hang -> hang.call().isDone());
    if (hangs.stream().anyMatch(hang -> hang.subject().equals(subject))
        || hangs.stream().filter(hang -> hang.device().equals(device)).count()
            >= MOST_HANGS_PER_DEVICE) {
      throw timedOut();
    }
    FutureTask<T> result = new FutureTask<>(task::run);
    executor.execute(result);
    try {
      return patience.await(result, 2);
    } catch (TimeoutException e) {
      hangs.add(new Hang(subject, device, result));
      executor.retire();
      executor = new TaskThread(name);
      throw timedOut();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GpuException failure) {
        throw failure;
      }
      GpuException unexpected = new GpuException(String.valueOf(e.getCause()));
      unexpected.initCause(e.getCause());
      throw unexpected;
    }
  }

  private static GpuException timedOut() {
    return new GpuException(
        "the GPU runtime did not answer in time. If it is only busy, raise the option 'timeout'");
  }
}
