package dev.offloadprof.internal.monitoring;

import dev.offloadprof.internal.collect.Load;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** An instrumented module has begun to be collected. */
@Name("dev.offloadprof.ModuleLoad")
@Label("GPU Module Load")
@Category("offloadprof")
@StackTrace(false)
final class ModuleLoadEvent extends Event {
  @Label("Device")
  final String device;

  @Label("Architecture")
  final String architecture;

  @Label("Code Object")
  final String codeObject;

  @Label("Functions")
  final int functions;

  @Label("Shards")
  final int shards;

  private ModuleLoadEvent(Load load) {
    device = load.module().device().name();
    architecture = load.code().details().architecture();
    codeObject = load.code().id();
    functions = (int) load.code().functions().stream().filter(each -> !each.holdsProbes()).count();
    shards = load.shardCount();
  }

  static void emit(Load load) {
    new ModuleLoadEvent(load).commit();
  }
}
