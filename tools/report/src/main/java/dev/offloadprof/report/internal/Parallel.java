package dev.offloadprof.report.internal;

import dev.offloadprof.report.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on the caller's thread and a few more. Parallel streams and executors would
 * take longer to load than a small report takes to write.
 */
public final class Parallel implements Runnable {
  private static final int MAX_THREADS = 8;

  /** One of several pieces of work that do not depend on each other. */
  @FunctionalInterface
  public interface Task {
    void run(int index) throws IOException;
  }

  private final String activity;
  private final int count;
  private final Progress progress;
  private final Task task;
  private int started;
  private int done;
  private int failedTask = Integer.MAX_VALUE;
  private @Nullable Throwable failure;

  private Parallel(String activity, int count, Progress progress, Task task) {
    this.activity = activity;
    this.count = count;
    this.progress = progress;
    this.task = task;
  }

  /** Returns when no task is running. It throws what a plain loop would have thrown. */
  public static void forEach(String activity, int count, Progress progress, Task task)
      throws IOException {
    Parallel work = new Parallel(activity, count, progress, task);
    int threads =
        Math.min(Math.min(count, MAX_THREADS), Runtime.getRuntime().availableProcessors());
    List<Thread> helpers = new ArrayList<>();
    try {
      while (helpers.size() < threads - 1) {
        helpers.add(new Thread(work, "offloadprof-report"));
        helpers.getLast().start();
      }
      work.run();
    } finally {
      join(helpers);
    }
    work.throwFailure();
  }

  @Override
  public void run() {
    for (int index = next(); index < count; index = next()) {
      try {
        task.run(index);
        countDone();
      } catch (IOException | RuntimeException | Error e) {
        fail(index, e);
      }
    }
  }

  private synchronized int next() {
    return failure == null ? started++ : count;
  }

  private synchronized void countDone() {
    progress.update(activity, ++done, count);
  }

  private synchronized void fail(int index, Throwable cause) {
    if (index < failedTask) {
      failedTask = index;
      failure = cause;
    }
  }

  private synchronized void throwFailure() throws IOException {
    if (failure instanceof IOException e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    }
  }

  /** An interrupt must not let the caller clean up files that a helper is still writing. */
  private static void join(List<Thread> helpers) {
    boolean interrupted = false;
    for (Thread helper : helpers) {
      while (helper.isAlive()) {
        try {
          helper.join();
        } catch (InterruptedException _) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
