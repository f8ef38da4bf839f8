package dev.offloadprof.internal.monitoring;

import dev.offloadprof.DumpResult;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.engine.Profiler;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;

/** Shows the profiler in JFR and JMX, where the JVM has those modules. */
public final class Monitoring {
  private static final boolean HAS_JFR = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Monitoring() {}

  /** Loading an event class sets JFR up, which is slow, so that waits until someone records. */
  private static boolean isRecorderOn() {
    return HAS_JFR && FlightRecorder.isInitialized();
  }

  public static void moduleLoaded(Load load) {
    if (isRecorderOn()) {
      ModuleLoadEvent.emit(load);
    }
  }

  public static DumpResult timeDump(Supplier<DumpResult> dump) {
    return isRecorderOn() ? DumpEvent.around(dump) : dump.get();
  }

  public static void registerMBean(Profiler profiler, Log log) {
    if (ModuleLayer.boot().findModule("java.management").isPresent()) {
      ProfilerBean.register(profiler, log);
    }
  }
}
