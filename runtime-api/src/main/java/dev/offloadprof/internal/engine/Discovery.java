package dev.offloadprof.internal.engine;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.CodeCatalog;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.collect.Losses;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.Rehearsal;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.internal.gpu.LoadHooks.PlainCode;
import dev.offloadprof.internal.output.RunStatus;
import dev.offloadprof.internal.rewrite.Requests;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers the native hooks, on a thread of its own. A hook may be holding the GPU runtime's locks,
 * which the worker may be waiting for, so nothing here waits for the worker.
 */
public final class Discovery {
  /** With a pause between them, for a full heap. An image may also be too large for any try. */
  private static final int MOST_TRIES = 100;

  private final Queue<CompletableFuture<Boolean>> catchingUp = new ConcurrentLinkedQueue<>();
  private final GpuThread gpu = new GpuThread("offloadprof-gpu-loads");

  /** The loads that are being set up, by their ids. */
  private final Map<Long, CompletableFuture<Boolean>> settingUp = new ConcurrentHashMap<>();

  private final CodeCatalog catalog;
  private final LoadRegistry registry;
  private final Losses losses;
  private final RunStatus status;
  private final Settings settings;
  private final Duration timeout;
  private final Log log;

  /** Made for the first request, so that a process which has none loads no rewriter. */
  private @Nullable Requests requests;

  // These belong to the thread, and outlast a failure of it.
  private final List<CompletableFuture<Boolean>> beingCaughtUp = new ArrayList<>();
  private @Nullable Event current;
  private int triesOfEvent;

  /** Null unless the thread is running. */
  private volatile LoadHooks.@Nullable Session running;

  public Discovery(
      CodeCatalog catalog,
      LoadRegistry registry,
      Losses losses,
      RunStatus status,
      Settings settings,
      Log log) {
    this.status = status;
    this.losses = losses;
    this.catalog = catalog;
    this.registry = registry;
    this.settings = settings;
    this.timeout = settings.duration(Setting.TIMEOUT);
    this.log = log;
  }

  /**
   * Starts the thread, and unless discovery is off, watches the libraries.
   *
   * @param added is told of each new load
   * @param otherEvents gets the events that are the worker's business
   */
  public void start(
      Map<GpuLibrary, Path> libraries, Consumer<Load> added, Consumer<Event> otherEvents)
      throws GpuException {
    LoadHooks.Session hooks =
        ServiceLoader.load(LoadHooks.class, getClass().getClassLoader())
            .findFirst()
            .orElseThrow(GpuException::missingBackEnd)
            .start(settings.path(Setting.NATIVE_DIR), timeout);
    running = hooks;
    Threads.daemon("offloadprof-loads", () -> serve(hooks, added, otherEvents)).start();
    if (settings.isOn(Setting.DISCOVER)) {
      handlePlainCode(hooks, libraries.containsKey(GpuLibrary.CUDA));
      hooks.watch(libraries);
      Threads.daemon("offloadprof-warm-up", () -> warmUp(hooks, libraries.keySet())).start();
    } else if (!settings.is(Setting.INSTRUMENT, "off")) {
      log.warn("The option 'instrument' has no effect with discover=false.");
    }
    catchUp(new GpuThread.Patience(timeout));
  }

  /** While the application starts its GPU runtime, so that its first load need not wait as long. */
  private void warmUp(LoadHooks.Session hooks, Set<GpuLibrary> libraries) {
    try {
      libraries.forEach(hooks::prepareFor);
      Rehearsal.run(settings, log);
    } catch (IOException | GpuException | RuntimeException | Error e) {
      log.detail("The warm-up failed: " + e);
    }
  }

  private void handlePlainCode(LoadHooks.Session hooks, boolean hasCuda) throws GpuException {
    if (!settings.is(Setting.INSTRUMENT, "off")) {
      hooks.handlePlainCode(
          settings.is(Setting.INSTRUMENT, "coverage") ? PlainCode.COVERAGE : PlainCode.PROFILE,
          !settings.text(Setting.INCLUDE).isEmpty());
    } else if (hasCuda && settings.path(Setting.STATUS_FILE).isPresent()) {
      hooks.handlePlainCode(PlainCode.NOTICE, false);
    }
  }

  /** Returns once all code that is resident now is in the registry. */
  void catchUp(GpuThread.Patience patience) {
    LoadHooks.Session hooks = running;
    if (hooks != null) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      catchingUp.add(done);
      hooks.wake();
      try {
        patience.await(done, 4);
      } catch (ExecutionException | TimeoutException e) {
        log.detail("A load is still being set up; its counts come with the next dump");
      }
    }
  }

  public void registerShadow(long address) {
    LoadHooks.Session hooks = running;
    if (hooks != null) {
      hooks.registerShadow(address);
    }
  }

  /** See {@link LoadHooks.Session#watchExit}. */
  void watchExit() {
    LoadHooks.Session hooks = running;
    if (hooks != null) {
      hooks.watchExit();
    }
  }

  /** See {@link LoadHooks.Session#adopt}. Returns once those loads are in the registry. */
  boolean adopt(byte[] codeObject) {
    LoadHooks.Session hooks = running;
    boolean isResident = hooks != null && hooks.adopt(codeObject);
    if (isResident) {
      catchUp(new GpuThread.Patience(timeout));
    }
    return isResident;
  }

  /** See {@link LoadHooks.Session#requestExitEvent}. */
  boolean requestExitEvent() {
    LoadHooks.Session hooks = running;
    return hooks != null && hooks.requestExitEvent();
  }

  void stop() {
    LoadHooks.Session hooks = running;
    running = null;
    if (hooks != null) {
      hooks.stop();
    }
  }

  private void serve(LoadHooks.Session hooks, Consumer<Load> added, Consumer<Event> otherEvents) {
    boolean isBehind = false;
    while (true) {
      try {
        if (!isBehind && !hooks.awaitEvent()) {
          break;
        }
        isBehind = true;
        serveQueue(hooks, added, otherEvents);
        isBehind = false;
      } catch (Throwable heapIsFull) {
        Threads.pause(); // The application may catch its own error and go on, so we must too.
      }
    }
    running = null;
    catchingUp.forEach(done -> done.complete(true));
  }

  /** If the heap runs out, the next call goes on with the same event. */
  private void serveQueue(
      LoadHooks.Session hooks, Consumer<Load> added, Consumer<Event> otherEvents) {
    for (CompletableFuture<Boolean> next; (next = catchingUp.peek()) != null; catchingUp.remove()) {
      beingCaughtUp.add(next);
    }
    try {
      if (!beingCaughtUp.isEmpty()) {
        hooks.scan();
      }
      while (current != null || (current = hooks.nextEvent().orElse(null)) != null) {
        if (current instanceof Event.Loaded loaded) {
          add(loaded.load(), loaded.image(), added);
        } else if (current instanceof Event.Unloaded unloaded) {
          afterSetUp(unloaded.id(), () -> otherEvents.accept(unloaded));
        } else if (current instanceof Event.Inspect inspect) {
          inspect.answer().accept(isInstrumented(inspect.image()));
        } else if (current instanceof Event.Request request) {
          requests().submit(request);
        } else if (current instanceof Event.Warning warning) {
          log.warn(warning.text());
        } else {
          otherEvents.accept(current);
        }
        current = null;
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof OutOfMemoryError && ++triesOfEvent < MOST_TRIES) {
        throw e;
      }
      current = null;
      hooks.dropEvent();
      losses.add(log.bug(e));
    }
    triesOfEvent = 0;
    beingCaughtUp.forEach(done -> done.complete(true));
    beingCaughtUp.clear();
  }

  private Requests requests() {
    if (requests == null) {
      requests = new Requests(settings, status, log);
    }
    return requests;
  }

  /** A set-up that takes too long goes on by itself, so that other events get their turn. */
  private void add(LoadHooks.Found found, byte[] image, Consumer<Load> added) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    settingUp.put(found.id(), done);
    try {
      gpu.call(
          found,
          new GpuThread.Patience(timeout),
          () -> {
            setUp(found, image, added);
            settingUp.remove(found.id());
            return done.complete(true);
          });
    } catch (GpuException e) {
      log.warn(
          "The set-up of a module is held up, and dumps lack its counts until that ends: "
              + e.getMessage()
              + ".");
    }
  }

  /** An unload must not overtake its load, or what it saved would be freed unread. */
  private void afterSetUp(long id, Runnable action) {
    Future<?> unused =
        settingUp.getOrDefault(id, CompletableFuture.completedFuture(true)).thenRun(action);
  }

  private void setUp(LoadHooks.Found found, byte[] bytes, Consumer<Load> added) {
    boolean kept = false;
    try {
      kept = registerOnceThereIsRoom(found, bytes, added).isPresent();
    } catch (IOException | GpuException e) {
      losses.add(
          log.warn(
              "A module that the application loaded is not profiled: " + e.getMessage() + "."));
    } catch (RuntimeException | Error e) {
      losses.add(log.bug(e));
    } finally {
      if (!kept) {
        found.ignore();
      }
    }
  }

  private Optional<Load> registerOnceThereIsRoom(
      LoadHooks.Found found, byte[] bytes, Consumer<Load> added) throws IOException, GpuException {
    for (int tries = 1; ; tries++) {
      try {
        return register(found, Images.parse(bytes), added);
      } catch (OutOfMemoryError e) {
        if (tries == MOST_TRIES) {
          throw e;
        }
        Threads.pause();
      }
    }
  }

  private Optional<Load> register(LoadHooks.Found found, Image image, Consumer<Load> added)
      throws IOException, GpuException {
    if (!catalog.isInstrumented(image)) {
      return Optional.empty();
    }
    DeviceModule module = found.open();
    Optional<ProfiledCode> code = catalog.intern(chosen(image, found, module));
    // A module that was registered by hand first stays that registration's business.
    return code.isEmpty()
        ? Optional.empty()
        : registry
            .add(code.get(), module, found, added)
            .filter(holder -> holder.found().equals(Optional.of(found)));
  }

  /** HSA is handed the one code object that HIP chose; CUDA's hooks see the whole image. */
  private static CodeObject chosen(Image image, LoadHooks.Found found, DeviceModule module)
      throws IOException {
    return found.library() == GpuLibrary.HIP
        ? image.codeObjects().get(0)
        : image.select(module.device().architecture());
  }

  private boolean isInstrumented(byte[] image) {
    try {
      return catalog.isInstrumented(Images.parse(image));
    } catch (IOException e) {
      log.detail("Passed over an image that could not be read: " + e.getMessage());
      return false;
    }
  }
}
