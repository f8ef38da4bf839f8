package dev.offloadprof;

import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.engine.ImageSource;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Leads to the process's one engine, which another copy of this library may own. While no GPU
 * runtime is to be found there is none, and nothing is done but reading a few files.
 */
final class ProcessProfiler implements Profiler {
  /** The name of the owner's thread. Literals are interned, so all copies can also lock on it. */
  static final String OWNER = "offloadprof";

  private final Map<String, String> options;
  private final Settings settings;
  private volatile @Nullable Profiler engine;

  private ProcessProfiler(Map<String, String> options) {
    this.options = options;
    this.settings = Settings.of(options);
  }

  static Profiler startOrJoin(Map<String, String> options) {
    ProcessProfiler profiler = new ProcessProfiler(options);
    profiler.connect();
    return profiler;
  }

  /** It looks again when code is registered: the application may have brought its own runtime. */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  private @Nullable Profiler connect() {
    if (engine == null) {
      synchronized (OWNER) {
        if (engine == null) {
          engine = findOrStartEngine();
        }
      }
    }
    return engine;
  }

  private @Nullable Profiler findOrStartEngine() {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread[] threads = new Thread[2 * root.activeCount() + 16];
    for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
      if (threads[i].getName().equals(OWNER) && EngineThread.isOwner(threads[i])) {
        return EngineThread.join(threads[i], options);
      }
    }
    Map<GpuLibrary, Path> libraries = settings.findLibraries();
    return libraries.isEmpty() ? null : Engine.start(settings, libraries);
  }

  @Override
  public Status status() {
    Profiler current = engine;
    return current != null
        ? current.status()
        : new Status(Status.State.ABSENT, "neither libamdhip64 nor libcuda is installed");
  }

  @Override
  public void noteLateOptions(Map<String, String> late) {
    Profiler current = engine;
    if (current != null) {
      current.noteLateOptions(late);
    }
  }

  @Override
  public ProfiledModule registerModule(long module, ImageSource image, OptionalInt device) {
    Profiler current = connect();
    return current != null
        ? current.registerModule(module, image, device)
        : Registration.refused(status().reason());
  }

  @Override
  public void registerShadow(long address) {
    Profiler current = connect();
    if (current != null) {
      current.registerShadow(address);
    }
  }

  @Override
  public DumpResult dump() {
    Profiler current = engine;
    return current != null ? current.dump() : new DumpResult(List.of(), List.of(), false);
  }

  @Override
  public void reset() {
    Profiler current = engine;
    if (current != null) {
      current.reset();
    }
  }

  @Override
  public Tallies snapshot() {
    Profiler current = engine;
    return current != null ? current.snapshot() : Tallies.NONE;
  }
}
