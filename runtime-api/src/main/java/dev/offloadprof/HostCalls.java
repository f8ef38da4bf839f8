package dev.offloadprof;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.engine.Dumps;
import dev.offloadprof.internal.engine.ImageSource;
import dev.offloadprof.internal.engine.ShadowLibraries;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Does what native code asks for through the hooks. For the worker's thread. */
final class HostCalls {
  private final Map<Long, ProfiledModule> registrations = new HashMap<>();
  private final Profiler profiler;
  private final LoadRegistry registry;
  private final Collector collector;
  private final Dumps dumps;
  private final Log log;

  HostCalls(Profiler profiler, LoadRegistry registry, Collector collector, Dumps dumps, Log log) {
    this.profiler = profiler;
    this.registry = registry;
    this.collector = collector;
    this.dumps = dumps;
    this.log = log;
  }

  void handle(Event event) {
    if (event instanceof Event.Unloaded unloaded) {
      for (Load load : registry.foundWhere(found -> found.id() == unloaded.id())) {
        collector.retire(load);
        dumps.writeSoon(load);
      }
      unloaded.release().run();
    } else if (event instanceof Event.Shadows shadows) {
      ShadowLibraries.check(shadows.library(), log);
    } else if (event instanceof Event.ModuleOpened opened) {
      ImageSource image = ImageSource.at(opened.image());
      registrations.put(
          opened.module(),
          profiler.registerModule(opened.module(), image, OptionalInt.of(opened.device())));
      opened.done().run();
    } else if (event instanceof Event.ModuleClosing closing) {
      Optional.ofNullable(registrations.remove(closing.module())).ifPresent(ProfiledModule::close);
      closing.done().run();
    } else if (event instanceof Event.DumpRequested request) {
      request.written().accept(dumps.dump().problems().isEmpty());
    } else if (event instanceof Event.Exit) {
      dumps.finishExit();
    } else {
      throw new IllegalArgumentException("Not for the worker: " + event);
    }
  }
}
