package dev.offloadprof.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.internal.Threads;
import dev.offloadprof.spark.internal.Message.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** The plugin's life on the driver: check the settings, take messages, write at each interval. */
public final class DriverSide implements DriverPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(DriverSide.class);

  private record Started(SparkContext spark, PluginSettings settings, HadoopOutput output) {}

  private final Receiver receiver = new Receiver(System::nanoTime);
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(
          work -> Threads.daemon("offloadprof-spark-writer", work));
  private volatile @Nullable Started started;
  private volatile @Nullable Path folder;

  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    PluginSettings settings = PluginSettings.of(context.conf());
    try {
      HadoopOutput output =
          new HadoopOutput(new Path(settings.output()), spark.hadoopConfiguration());
      started = new Started(spark, settings, output);
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          PluginSettings.OUTPUT + ": cannot write to " + settings.output() + ": " + e, e);
    }
    spark.addSparkListener(
        new SparkListener() {
          @Override
          public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
            receiver.executorIsGone(event.executorId());
          }
        });
    return Map.of();
  }

  /** Spark's first call at which the application has its id. */
  @Override
  public void registerMetrics(String application, PluginContext context) {
    Started run = requireNonNull(started);
    Option<String> attempt = run.spark().applicationAttemptId();
    Path own = run.output().folder(application + (attempt.isEmpty() ? "" : "_" + attempt.get()));
    folder = own;
    long millis = run.settings().interval().toMillis();
    Future<?> unused =
        writer.scheduleWithFixedDelay(() -> write(run, own), millis, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public @Nullable Object receive(Object message) {
    try {
      Reply reply = receiver.receive(Message.decode((byte[]) message));
      return reply == null ? null : reply.name();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Kernel counts from an executor were refused: {}", e.toString());
      return Reply.REFUSED.name();
    }
  }

  /** Spark has told the executors to stop, but does not wait for them. */
  @Override
  public void shutdown() {
    writer.shutdown();
    Started run = started;
    Path own = folder;
    if (run == null || own == null) {
      return;
    }
    boolean interrupted = false;
    try {
      List<String> late = receiver.awaitGoodbyes(run.settings().stopTimeout());
      if (!late.isEmpty()) {
        LOG.warn(
            "The profiles lack the last interval of the executors {}. If they were only slow, raise"
                + " spark.offloadprof.stopTimeout.",
            late);
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (receiver.totals().isEmpty()) {
      LOG.info("No executor loaded an instrumented kernel, so there is no profile.");
    } else if (write(run, own)) {
      LOG.info("The kernel profiles are in {}", own);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean write(Started run, Path own) {
    try {
      run.output().write(own, receiver.totals());
      return true;
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not bring the kernel profiles in {} up to date: {}", own, e.toString());
      return false;
    }
  }
}
