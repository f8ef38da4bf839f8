package dev.offloadprof.internal.monitoring;

import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.output.Dump;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;

/** Shows the profiler in JFR, where the JVM has that module. */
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

  public static Dump timeDump(Supplier<Dump> dump) {
    return isRecorderOn() ? DumpEvent.around(dump) : dump.get();
  }
}
