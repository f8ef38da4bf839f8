package dev.offloadprof.spark.internal;

import dev.offloadprof.OffloadProfiler;
import java.util.Map;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Spark's calls on an executor. None of them throws, and none makes a task wait. */
public final class ExecutorSide implements ExecutorPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorSide.class);

  private volatile @Nullable Reporter reporter;

  @Override
  public void init(PluginContext context, Map<String, String> fromDriver) {
    guarded(
        () -> {
          PluginSettings settings = PluginSettings.of(context.conf());
          reporter = Reporter.of(OffloadProfiler.register(settings.options()), context, settings);
        });
  }

  @Override
  public void onTaskSucceeded() {
    afterTask();
  }

  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    afterTask();
  }

  private void afterTask() {
    Reporter current = reporter;
    if (current != null) {
      guarded(current::announce);
    }
  }

  @Override
  public void shutdown() {
    Reporter current = reporter;
    if (current != null) {
      guarded(current::finish);
    }
  }

  private static void guarded(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | LinkageError e) {
      LOG.error("This executor's kernels may be missing from the profile", e);
    }
  }
}
