package dev.offloadprof.internal.monitoring;

import dev.offloadprof.internal.output.Dump;
import java.util.function.Supplier;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A dump, with the time that it took. */
@Name("dev.offloadprof.Dump")
@Label("GPU Profile Dump")
@Category("offloadprof")
@StackTrace(false)
final class DumpEvent extends Event {
  @Label("Files")
  int files;

  @Label("Problems")
  int problems;

  @Label("In Flight")
  boolean inFlight;

  static Dump around(Supplier<Dump> dump) {
    DumpEvent event = new DumpEvent();
    event.begin();
    Dump result = dump.get();
    event.files = result.files().size();
    event.problems = result.problems().size();
    event.inFlight = result.inFlight();
    event.commit();
    return result;
  }
}
