package dev.offloadprof.internal;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;

/**
 * Runs tasks in order, on a thread that starts with the first. Unlike the JDK's executors, it keeps
 * its thread when the heap is full. For use by one thread.
 */
public final class TaskThread implements Executor {
  private final BlockingQueue<Runnable> tasks = new LinkedTransferQueue<>();
  private final Thread thread;
  private volatile boolean isRetired;

  public TaskThread(String name) {
    thread = Threads.daemon(name, this::serve);
  }

  @Override
  public void execute(Runnable task) {
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    tasks.add(task);
  }

  /** Lets the thread end after the tasks that it has. */
  public void retire() {
    execute(() -> isRetired = true);
  }

  private void serve() {
    while (!isRetired) {
      try {
        tasks.take().run();
      } catch (InterruptedException | RuntimeException | Error e) {
        Threads.pause(); // Tasks report their own failures, so this is a full heap.
      }
    }
  }
}
