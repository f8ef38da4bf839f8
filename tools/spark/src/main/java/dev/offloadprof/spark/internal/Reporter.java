package dev.offloadprof.spark.internal;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.Status;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.spark.internal.Message.Reply;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when an executor sends. With no instrumented code loaded, that is never. */
final class Reporter {
  private static final Logger LOG = LoggerFactory.getLogger(Reporter.class);
  private static final int LAST_ATTEMPTS = 3;

  private final OffloadProfiler profiler;
  private final PluginContext context;
  private final PluginSettings settings;

  private final Sender sender;

  /** Its thread starts with the first task that it is given. */
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          work -> Threads.daemon("offloadprof-spark-sender", work));

  /** A cluster manager's SIGTERM does not wait for an executor that is already stopping. */
  private final Thread exitHook = new Thread(this::finish, "offloadprof-spark-exit");

  private boolean isStarted;
  private volatile boolean isAnnounced;
  private @Nullable Future<?> lastSend;

  private Reporter(OffloadProfiler profiler, PluginContext context, PluginSettings settings) {
    this.profiler = profiler;
    this.context = context;
    this.settings = settings;
    this.sender =
        new Sender(context.executorID(), new SnapshotSource(profiler::snapshot), this::ask);
  }

  static Reporter of(OffloadProfiler profiler, PluginContext context, PluginSettings settings) {
    Reporter reporter = new Reporter(profiler, context, settings);
    if (profiler.isActive()) {
      reporter.start();
    }
    return reporter;
  }

  private synchronized void start() {
    if (isStarted) {
      return;
    }
    isStarted = true;
    long millis = settings.interval().toMillis();
    // Executors start together, and should not report together.
    long first = 1 + ThreadLocalRandom.current().nextLong(millis);
    Future<?> unused =
        thread.scheduleWithFixedDelay(this::send, first, millis, TimeUnit.MILLISECONDS);
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** Makes a driver that stops before the first interval has passed wait for the counts. */
  void announce() {
    if (isAnnounced || !isCollecting()) {
      return;
    }
    start(); // The application may have brought a GPU runtime of its own.
    try {
      context.send(new Message.Hello(context.executorID()).encode());
      isAnnounced = true;
    } catch (IOException e) {
      LOG.debug("The driver is out of reach; the next task tries again", e);
    }
  }

  /** Sends the rest, and waits for that no longer than the driver does. */
  void finish() {
    Future<?> pending;
    synchronized (this) {
      if (!isStarted) {
        return;
      }
      if (lastSend == null) {
        lastSend = thread.submit(this::sendLast);
        thread.shutdown();
      }
      pending = lastSend;
    }
    try {
      pending.get(settings.stopTimeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("The last kernel counts may not have reached the driver: {}", e.toString());
      thread.shutdownNow();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException exiting) {
      // Then the hook has started, and ends as this did.
    }
  }

  private boolean isCollecting() {
    return profiler.status().state() == Status.State.COLLECTING;
  }

  private boolean send() {
    try {
      if (isCollecting()) {
        sender.flush();
      }
      return true;
    } catch (IOException | RuntimeException e) {
      LOG.warn("Kernel counts were not sent, and are kept for the next try: {}", e.toString());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  private void sendLast() {
    try {
      for (int attempt = 0; attempt < LAST_ATTEMPTS && isCollecting(); attempt++) {
        if (send()) {
          sender.sayGoodbye();
          return;
        }
      }
    } catch (IOException e) {
      LOG.warn("Could not finish profiling in good order: {}", e.toString());
    }
  }

  private Reply ask(Message message) throws IOException {
    try {
      return Reply.valueOf((String) context.ask(message.encode()));
    } catch (Exception e) {
      throw new IOException("the driver did not answer: " + e, e);
    }
  }
}
