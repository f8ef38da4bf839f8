package dev.offloadprof;

import dev.offloadprof.internal.Log;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** The profiler as an MBean. */
final class ProfilerBean implements OffloadProfilerMXBean {
  private final Profiler profiler;

  private ProfilerBean(Profiler profiler) {
    this.profiler = profiler;
  }

  static void register(Profiler profiler, Log log) {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(
              new StandardMBean(new ProfilerBean(profiler), OffloadProfilerMXBean.class, true),
              new ObjectName(NAME));
    } catch (JMException e) {
      log.warn("The MBean " + NAME + " could not be registered: " + e + ". Set jmx=false.");
    }
  }

  @Override
  public String getStatus() {
    return profiler.status().toString();
  }

  @Override
  public List<String> dump() {
    DumpResult result = profiler.dump();
    if (!result.problems().isEmpty()) {
      throw new IllegalStateException(String.join("\n", result.problems()));
    }
    return result.files().stream().map(Path::toString).toList();
  }

  @Override
  public void reset() {
    profiler.reset();
  }
}
