package dev.offloadprof.spark;

import dev.offloadprof.spark.internal.DriverSide;
import dev.offloadprof.spark.internal.ExecutorSide;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Profiles the GPU kernels on every executor, and has the driver write their sum.
 *
 * <pre>
 * --conf spark.plugins=dev.offloadprof.spark.ProfilerPlugin
 * --conf spark.offloadprof.output=hdfs:///profiles
 * </pre>
 *
 * <p>A wrong setting stops the application as it starts. No later failure of the profiler reaches a
 * task.
 */
public final class ProfilerPlugin implements SparkPlugin {
  /** For Spark. */
  public ProfilerPlugin() {}

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverSide();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorSide();
  }
}
