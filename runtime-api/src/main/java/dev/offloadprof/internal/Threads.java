package dev.offloadprof.internal;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** How the profiler starts threads and waits for them. */
public final class Threads {
  private static final long PAUSE_NANOS = 20_000_000;

  static {
    LockSupport.parkNanos(0); // Linking the call allocates, so it must not be left to pause().
  }

  private Threads() {}

  /** A platform thread that neither keeps the JVM alive nor holds on to its creator's state. */
  public static Thread daemon(String name, Runnable work) {
    return detach(new Thread(null, work, name, 0, false));
  }

  public static <T extends Thread> T detach(T thread) {
    thread.setDaemon(true);
    thread.setContextClassLoader(Threads.class.getClassLoader());
    return thread;
  }

  /** Gives a full heap time to empty. It allocates nothing. */
  public static void pause() {
    LockSupport.parkNanos(PAUSE_NANOS);
  }

  /** Waits through interrupts, and leaves them for the caller: counts must not depend on them. */
  public static <T> T await(Future<T> result, long nanos)
      throws ExecutionException, TimeoutException {
    long deadline = System.nanoTime() + nanos;
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return result.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
