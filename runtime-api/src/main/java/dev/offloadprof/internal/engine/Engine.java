package dev.offloadprof.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.DumpResult;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Status;
import dev.offloadprof.Status.State;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.TaskThread;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.CodeCatalog;
import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.collect.GpuThread.Patience;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.collect.Losses;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.SlotPolicy;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.internal.monitoring.Monitoring;
import dev.offloadprof.internal.output.ProfileOutput;
import dev.offloadprof.internal.output.RunStatus;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;

/** The profiler's whole life cycle, from the start through loads and dumps to the exit. */
final class Engine implements Profiler {
  /** The time between dumps that {@code %c} asks for. */
  private static final Duration CONTINUOUS_INTERVAL = Duration.ofSeconds(10);

  /** How long after an unload its counts are written. Many unloads then share one write. */
  private static final Duration DELAY_AFTER_UNLOAD = Duration.ofMillis(500);

  /** How long one write may take, beyond the timeout for the GPU, before callers stop waiting. */
  private static final Duration SLOWEST_DISK = Duration.ofSeconds(30);

  private final Settings settings;
  private final Duration timeout;
  private final Log log;
  private final Worker worker;
  private final LoadRegistry registry;
  private final Discovery discovery;
  private final Collector collector;
  private final ProfileOutput output;
  private final RunStatus runStatus;
  private final ManualModules manual;
  private final Patience exitPatience;
  private volatile Status status;

  // These belong to the worker's thread.
  private final Set<ProfiledCode> knownCode = new HashSet<>();
  private final Set<ProfiledCode> departed = new HashSet<>();
  private final Map<Long, ProfiledModule> nativeRegistrations = new HashMap<>();

  private Engine(Settings settings, Status status) {
    this.settings = settings;
    this.status = status;
    this.timeout = settings.duration(Setting.TIMEOUT);
    this.log = new Log(settings.isOn(Setting.VERBOSE));
    this.worker =
        new Worker(work -> Bridge.ownerThread(work, this), timeout.plus(SLOWEST_DISK), log);
    this.registry = new LoadRegistry(settings.bytes(Setting.SHARD_MEMORY), log);
    CodeCatalog catalog =
        new CodeCatalog(
            SlotPolicy.valueOf(
                settings.text(Setting.SLOTS).replace('-', '_').toUpperCase(Locale.ROOT)));
    this.runStatus = new RunStatus(settings, log);
    Losses losses = new Losses(runStatus::lost);
    this.discovery = new Discovery(catalog, registry, losses, runStatus, settings, log);
    GpuThread gpu = new GpuThread("offloadprof-gpu");
    this.collector = new Collector(registry, losses, gpu, worker::noteProgress, log);
    this.output = new ProfileOutput(settings, worker::noteProgress, log);
    this.manual = new ManualModules(worker, gpu, catalog, registry, collector, discovery, settings);
    this.exitPatience = new Patience(timeout);
  }

  static Profiler start(Settings settings, Map<GpuLibrary, Path> libraries) {
    String found = libraries.values().stream().map(Path::toString).collect(joining(" and "));
    Engine engine =
        new Engine(
            settings, new Status(State.ARMED, "found " + found + "; no instrumented code yet"));
    engine.worker.start();
    Duration interval = settings.duration(Setting.INTERVAL);
    if (!interval.isZero()) {
      engine.worker.later(() -> engine.dumpEvery(interval));
    }
    engine.startDiscovery(libraries);
    try {
      Runtime.getRuntime().addShutdownHook(Threads.daemon("offloadprof-exit", engine::beginExit));
    } catch (IllegalStateException alreadyExiting) {
      engine.beginExit();
    }
    return engine;
  }

  private void startDiscovery(Map<GpuLibrary, Path> libraries) {
    try {
      discovery.start(libraries, this::onAdded, event -> worker.later(() -> handle(event)));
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

  static GpuException missingBackEnd() {
    return new GpuException(
        GpuException.Kind.UNUSABLE,
        "the GPU back ends are missing. Add the dependency dev.offloadprof:offloadprof");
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
      dumpEvery(CONTINUOUS_INTERVAL);
    }
    if (load.code().instrumentation().nonAtomic()) {
      log.warn(
          "Lanes race on the counters of %s, so its counts will be too low. Build it with -fprofile-update=atomic."
              .formatted(load.code()));
    }
    // Not before, since starting JMX also starts java.util.logging, which is the application's.
    if (knownCode.size() == 1 && settings.isOn(Setting.JMX)) {
      TaskThread jmx = new TaskThread("offloadprof-jmx");
      jmx.execute(() -> Monitoring.registerMBean(this, log));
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
          () -> ask("collect a module", () -> close(loads), List::of).stream().findFirst());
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
    loads.forEach(this::writeSoon);
    return problems;
  }

  private void writeSoon(Load unloaded) {
    departed.add(unloaded.code());
    worker.after(
        DELAY_AFTER_UNLOAD,
        () -> {
          output.write(collector.ledgersOf(departed), List.of());
          departed.clear();
        });
  }

  @Override
  public void registerShadow(long address) {
    discovery.registerShadow(address);
  }

  private void handle(Event event) {
    switch (event) {
      case Event.Unloaded unloaded -> {
        for (Load load : registry.foundWhere(found -> found.id() == unloaded.id())) {
          collector.retire(load);
          writeSoon(load);
        }
        unloaded.release().run();
      }
      case Event.Shadows shadows -> ShadowLibraries.check(shadows.library(), log);
      case Event.ModuleOpened opened -> {
        ImageSource image = ImageSource.at(opened.image());
        nativeRegistrations.put(
            opened.module(),
            registerModule(opened.module(), image, OptionalInt.of(opened.device())));
        opened.done().run();
      }
      case Event.ModuleClosing closing -> {
        Optional.ofNullable(nativeRegistrations.remove(closing.module()))
            .ifPresent(ProfiledModule::close);
        closing.done().run();
      }
      case Event.DumpRequested request -> request.written().accept(dump().problems().isEmpty());
      case Event.Exit _ -> finishExit();
      default -> throw new IllegalArgumentException("Not for the worker: " + event);
    }
  }

  @Override
  public DumpResult dump() {
    return dump(patience(), false);
  }

  private DumpResult dump(Patience patience, boolean isAtExit) {
    return ask(
        "dump",
        () ->
            Monitoring.timeDump(
                () -> {
                  discovery.catchUp(patience);
                  List<String> problems = collector.collectForDump(patience);
                  if (!isAtExit) {
                    collector.renewFlags(patience);
                  }
                  DumpResult result = output.write(collector.ledgers(), problems);
                  if (result.problems().isEmpty()) {
                    runStatus.dumped();
                  }
                  return result;
                }),
        problem -> new DumpResult(List.of(), List.of(problem), false));
  }

  private void dumpEvery(Duration interval) {
    worker.every(interval, this::dump);
  }

  @Override
  public void reset() {
    ask(
        "reset",
        () -> {
          Patience patience = patience();
          discovery.catchUp(patience);
          return collector.reset(patience);
        },
        List::of);
  }

  @Override
  public Tallies snapshot() {
    return ask(
        "take a snapshot",
        () -> {
          Patience patience = patience();
          discovery.catchUp(patience);
          return collector.snapshot(patience);
        },
        problem -> new Tallies(List.of(), 0, List.of(problem)));
  }

  /** Writes what there is at once, since the application's own shutdown hooks may take long. */
  private void beginExit() {
    dump(exitPatience, true);
    if (!discovery.requestExitEvent()) {
      finishExit();
    }
  }

  private void finishExit() {
    ask("finish", this::dumpForTheLastTime, List::of).forEach(runStatus::lost);
    runStatus.dumped();
    discovery.stop();
  }

  private List<String> dumpForTheLastTime() {
    collector.awaitDevices(exitPatience);
    List<String> problems = dump(exitPatience, true).problems();
    output.close();
    return problems;
  }

  private <T> T ask(String what, GpuThread.Task<T> task, Function<String, T> onFailure) {
    try {
      return worker.call(task);
    } catch (GpuException e) {
      return onFailure.apply(log.warn("Could not " + what + ": " + e.getMessage() + "."));
    }
  }

  private Patience patience() {
    return new Patience(timeout);
  }
}
