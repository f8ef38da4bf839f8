package dev.offloadprof;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.Status.State;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.TaskThread;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.CodeCatalog;
import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.collect.Losses;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.SlotPolicy;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.engine.Discovery;
import dev.offloadprof.internal.engine.Dumps;
import dev.offloadprof.internal.engine.ImageSource;
import dev.offloadprof.internal.engine.ManualModules;
import dev.offloadprof.internal.engine.Worker;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.monitoring.Monitoring;
import dev.offloadprof.internal.output.Dump;
import dev.offloadprof.internal.output.ProfileOutput;
import dev.offloadprof.internal.output.RunStatus;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** Puts the profiler's parts together, starts them, and keeps its status. */
final class Engine implements Profiler {
  /** The time between dumps that {@code %c} asks for. */
  private static final Duration CONTINUOUS_INTERVAL = Duration.ofSeconds(10);

  /** How long one write may take, beyond the timeout for the GPU, before callers stop waiting. */
  private static final Duration SLOWEST_DISK = Duration.ofSeconds(30);

  private final Settings settings;

  private final Log log;
  private final Worker worker;

  private final Discovery discovery;

  private final ProfileOutput output;
  private final RunStatus runStatus;
  private final ManualModules manual;
  private final Dumps dumps;
  private final HostCalls hostCalls;
  private volatile Status status;

  /** Belongs to the worker's thread. */
  private final Set<ProfiledCode> knownCode = new HashSet<>();

  private Engine(Settings settings, Status status) {
    this.settings = settings;
    this.status = status;
    Duration timeout = settings.duration(Setting.TIMEOUT);
    this.log = new Log(settings.isOn(Setting.VERBOSE));
    this.worker =
        new Worker(work -> EngineThread.ownerThread(work, this), timeout.plus(SLOWEST_DISK), log);
    LoadRegistry registry = new LoadRegistry(settings, log);
    CodeCatalog catalog =
        new CodeCatalog(
            SlotPolicy.valueOf(
                settings.text(Setting.SLOTS).replace('-', '_').toUpperCase(Locale.ROOT)));
    this.runStatus = new RunStatus(settings, log);
    Losses losses = new Losses(runStatus::lost);
    this.discovery = new Discovery(catalog, registry, losses, runStatus, settings, log);
    GpuThread gpu = new GpuThread("offloadprof-gpu");
    Collector collector = new Collector(registry, losses, gpu, worker::noteProgress, log);
    this.output = new ProfileOutput(settings, worker::noteProgress, log);
    this.manual = new ManualModules(worker, gpu, catalog, registry, collector, discovery, settings);
    this.dumps = new Dumps(worker, discovery, collector, output, runStatus, timeout);
    this.hostCalls = new HostCalls(this, registry, collector, dumps, log);
  }

  static Profiler start(Settings settings, Map<GpuLibrary, Path> libraries) {
    String found = libraries.values().stream().map(Path::toString).collect(joining(" and "));
    Engine engine =
        new Engine(
            settings, new Status(State.ARMED, "found " + found + "; no instrumented code yet"));
    engine.worker.start();
    Duration interval = settings.duration(Setting.INTERVAL);
    if (!interval.isZero()) {
      engine.dumps.every(interval);
    }
    engine.startDiscovery(libraries);
    try {
      Runtime.getRuntime()
          .addShutdownHook(Threads.daemon("offloadprof-exit", engine.dumps::beginExit));
    } catch (IllegalStateException alreadyExiting) {
      engine.dumps.beginExit();
    }
    return engine;
  }

  private void startDiscovery(Map<GpuLibrary, Path> libraries) {
    try {
      discovery.start(
          libraries, this::onAdded, event -> worker.later(() -> hostCalls.handle(event)));
    } catch (GpuException e) {
      if (e.kind() == GpuException.Kind.UNUSABLE) {
        becomeUnusable(e);
      } else {
        log.warn("Only modules passed to registerModule are profiled: " + e.getMessage() + ".");
      }
    } catch (RuntimeException | LinkageError e) {
      log.bug(e);
    }
  }

  private String becomeUnusable(GpuException cause) {
    if (status.state() != State.COLLECTING) {
      status = new Status(State.UNUSABLE, cause.getMessage());
    }
    return log.warn("GPU kernels cannot be profiled: " + cause.getMessage() + ".");
  }

  @Override
  public Status status() {
    return status;
  }

  @Override
  public void noteLateOptions(Map<String, String> options) {
    if (settings.differFrom(options)) {
      log.warn("The profiler has started already, so these options are ignored: " + options);
    }
  }

  /** For any thread. */
  private void onAdded(Load load) {
    if (status.state() != State.COLLECTING) {
      status = new Status(State.COLLECTING, "on " + load.module().device().name());
    }
    if (settings.is(Setting.OUTPUT, "file")) {
      runStatus.loadedCode();
    }
    worker.later(() -> welcome(load));
  }

  private void welcome(Load load) {
    log.detail("Profiling " + load + ", with " + load.shardCount() + " shards");
    Monitoring.moduleLoaded(load);
    if (!knownCode.add(load.code())) {
      return;
    }
    output.prepare(load.code());
    if (output.isContinuous(load.code())) {
      dumps.every(CONTINUOUS_INTERVAL);
    }
    if (load.code().instrumentation().nonAtomic()) {
      log.warn(
          "Lanes race on the counters of %s, so its counts will be too low. Build it with -fprofile-update=atomic."
              .formatted(load.code()));
    }
    // Not before, since starting JMX also starts java.util.logging, which is the application's.
    if (knownCode.size() == 1
        && settings.isOn(Setting.JMX)
        && ModuleLayer.boot().findModule("java.management").isPresent()) {
      TaskThread jmx = new TaskThread("offloadprof-jmx");
      jmx.execute(() -> ProfilerBean.register(this, log));
      jmx.retire();
    }
  }

  @Override
  public ProfiledModule registerModule(long module, ImageSource image, OptionalInt device) {
    String subject = "Module 0x" + Long.toHexString(module) + " is not profiled: ";
    try {
      List<Load> loads = manual.open(module, image, device, this::onAdded);
      return new Registration(
          worker.call(
              () -> loads.stream().findFirst().flatMap(load -> output.prepare(load.code()))),
          () -> worker.ask("collect a module", () -> close(loads), List::of).stream().findFirst());
    } catch (GpuException e) {
      return Registration.refused(
          e.kind() == GpuException.Kind.UNUSABLE
              ? becomeUnusable(e)
              : log.warn(subject + e.getMessage() + "."));
    } catch (RuntimeException | LinkageError | OutOfMemoryError e) {
      return Registration.refused(log.bug(e));
    }
  }

  private List<String> close(List<Load> loads) {
    List<String> problems = manual.close(loads);
    loads.forEach(dumps::writeSoon);
    return problems;
  }

  @Override
  public void registerShadow(long address) {
    discovery.registerShadow(address);
  }

  @Override
  public DumpResult dump() {
    Dump dump = dumps.dump();
    return new DumpResult(dump.files(), dump.problems(), dump.inFlight());
  }

  @Override
  public void reset() {
    dumps.reset();
  }

  @Override
  public Tallies snapshot() {
    return dumps.snapshot();
  }
}
