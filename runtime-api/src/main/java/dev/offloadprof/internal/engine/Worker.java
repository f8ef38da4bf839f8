package dev.offloadprof.internal.engine;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.gpu.GpuException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The thread that owns the counts and the files. It does one thing at a time, in order. */
public final class Worker {
  /**
   * Lock-free, since the application's threads and the one that answers the hooks both add to it.
   */
  private final BlockingQueue<Runnable> tasks = new LinkedTransferQueue<>();

  private final Thread thread;
  private final long stuckAfterNanos;
  private final Log log;
  private volatile long lastProgress = System.nanoTime();
  private volatile boolean busy;
  private @Nullable Periodic periodic;
  private @Nullable Periodic delayed;

  public Worker(ThreadFactory factory, Duration stuckAfter, Log log) {
    this.stuckAfterNanos = stuckAfter.toNanos();
    this.log = log;
    this.thread = factory.newThread(this::serve);
  }

  public void start() {
    thread.start();
  }

  /** Shows that the current task is getting somewhere, however long it takes in all. */
  public void noteProgress() {
    lastProgress = System.nanoTime();
  }

  /**
   * Runs the task and waits for it. GPU calls have their own limits; the one here is for a disk
   * that hangs.
   */
  public <T> T call(GpuThread.Task<T> task) throws GpuException {
    if (Thread.currentThread().equals(thread)) {
      return task.run();
    }
    FutureTask<T> result = new FutureTask<>(task::run);
    tasks.add(result);
    while (true) {
      try {
        long left = busy ? lastProgress + stuckAfterNanos - System.nanoTime() : stuckAfterNanos;
        return Threads.await(result, left);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof GpuException failure
            ? failure
            : new GpuException(log.bug(e.getCause() == null ? e : e.getCause()));
      } catch (TimeoutException e) {
        if (busy && System.nanoTime() - lastProgress >= stuckAfterNanos) {
          result.cancel(false);
          throw new GpuException(
              "the profiler is stuck, perhaps on a slow disk. Choose another folder, or raise the"
                  + " option 'timeout'");
        }
      }
    }
  }

  /** As {@link #call}, but a failure is logged, and its message is made into the result. */
  public <T> T ask(String what, GpuThread.Task<T> task, Function<String, T> onFailure) {
    try {
      return call(task);
    } catch (GpuException e) {
      return onFailure.apply(log.warn("Could not " + what + ": " + e.getMessage() + "."));
    }
  }

  public void later(Runnable task) {
    tasks.add(task);
  }

  /** For the worker's thread. Only the first call has an effect. */
  void every(Duration interval, Runnable task) {
    if (periodic == null) {
      periodic = new Periodic(interval.toNanos(), task);
    }
  }

  /** For the worker's thread. It has no effect while an earlier call's task is still to come. */
  void after(Duration delay, Runnable task) {
    if (delayed == null) {
      delayed = new Periodic(delay.toNanos(), task);
    }
  }

  private void serve() {
    while (true) {
      try {
        Periodic repeated = periodic;
        Periodic once = delayed;
        Runnable task =
            tasks.poll(Math.min(nanosUntil(repeated), nanosUntil(once)), TimeUnit.NANOSECONDS);
        if (task != null) {
          run(task);
        }
        if (repeated != null && repeated.nanosLeft() <= 0) {
          run(repeated);
        }
        if (once != null && once.nanosLeft() <= 0) {
          delayed = null;
          run(once);
        }
      } catch (InterruptedException | RuntimeException | Error e) {
        // Not even a log that fails may end this thread: it holds the counts.
      }
    }
  }

  private static long nanosUntil(@Nullable Periodic task) {
    return task == null ? Long.MAX_VALUE : task.nanosLeft();
  }

  private void run(Runnable task) {
    noteProgress();
    busy = true;
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      log.bug(e);
    } finally {
      busy = false;
    }
  }

  /** A task that is due again a fixed time after each run has ended. */
  private static final class Periodic implements Runnable {
    private final long nanos;
    private final Runnable task;
    private long lastEnd = System.nanoTime();

    Periodic(long nanos, Runnable task) {
      this.nanos = nanos;
      this.task = task;
    }

    long nanosLeft() {
      return lastEnd + nanos - System.nanoTime();
    }

    @Override
    public void run() {
      try {
        task.run();
      } finally {
        lastEnd = System.nanoTime();
      }
    }
  }
}
