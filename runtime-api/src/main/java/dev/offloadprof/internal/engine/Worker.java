package dev.offloadprof.internal.engine;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.gpu.GpuException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The thread that owns the counts and the files. It does one thing at a time, in order. */
final class Worker {
  private final ScheduledThreadPoolExecutor executor;
  private final long stuckAfterNanos;
  private final Log log;
  private volatile long lastProgress = System.nanoTime();
  private volatile boolean busy;
  private volatile @Nullable Thread thread;

  Worker(ThreadFactory factory, Duration stuckAfter, Log log) {
    this.executor = new ScheduledThreadPoolExecutor(1, factory);
    this.stuckAfterNanos = stuckAfter.toNanos();
    this.log = log;
  }

  void start() {
    executor.prestartCoreThread();
  }

  /** Shows that the current task is getting somewhere, however long it takes in all. */
  void noteProgress() {
    lastProgress = System.nanoTime();
  }

  /**
   * Runs the task and waits for it. GPU calls have their own limits; the one here is for a disk
   * that hangs.
   */
  <T> T call(GpuThread.Task<T> task) throws GpuException {
    if (Thread.currentThread().equals(thread)) {
      return task.run();
    }
    Future<T> result = executor.submit(() -> run(task));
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

  void later(Runnable task) {
    executor.execute(logging(task));
  }

  void every(Duration interval, Runnable task) {
    long nanos = interval.toNanos();
    Future<?> _ =
        executor.scheduleWithFixedDelay(logging(task), nanos, nanos, TimeUnit.NANOSECONDS);
  }

  private Runnable logging(Runnable task) {
    return () -> {
      try {
        run(
            () -> {
              task.run();
              return task;
            });
      } catch (GpuException | RuntimeException | Error e) {
        log.bug(e);
      }
    };
  }

  private <T> T run(GpuThread.Task<T> task) throws GpuException {
    thread = Thread.currentThread();
    noteProgress();
    busy = true;
    try {
      return task.run();
    } finally {
      busy = false;
    }
  }
}
