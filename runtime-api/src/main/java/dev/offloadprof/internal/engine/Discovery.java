package dev.offloadprof.internal.engine;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.CodeCatalog;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.collect.Losses;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.internal.gpu.LoadHooks.PlainCode;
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
final class Discovery {
  private final Queue<CompletableFuture<Boolean>> catchingUp = new ConcurrentLinkedQueue<>();
  private final GpuThread gpu = new GpuThread("offloadprof-gpu-loads");

  /** The loads that are being set up, by their ids. */
  private final Map<Long, CompletableFuture<Boolean>> settingUp = new ConcurrentHashMap<>();

  private final CodeCatalog catalog;
  private final LoadRegistry registry;
  private final Losses losses;
  private final Settings settings;
  private final Duration timeout;
  private final Log log;

  /** Made for the first request, so that a process which has none loads no rewriter. */
  private @Nullable Requests requests;

  /** Null unless the thread is running. */
  private volatile LoadHooks.@Nullable Session running;

  Discovery(CodeCatalog catalog, LoadRegistry registry, Losses losses, Settings settings, Log log) {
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
  void start(Map<GpuLibrary, Path> libraries, Consumer<Load> added, Consumer<Event> otherEvents)
      throws GpuException {
    LoadHooks.Session hooks =
        ServiceLoader.load(LoadHooks.class, getClass().getClassLoader())
            .findFirst()
            .orElseThrow(Engine::missingBackEnd)
            .start(settings.path(Setting.NATIVE_DIR), timeout);
    running = hooks;
    Threads.daemon("offloadprof-loads", () -> serve(hooks, added, otherEvents)).start();
    if (settings.isOn(Setting.DISCOVER)) {
      if (libraries.containsKey(GpuLibrary.CUDA)) {
        handlePlainCode(hooks);
      }
      hooks.watch(libraries);
    } else if (!settings.is(Setting.INSTRUMENT, "off")) {
      log.warn("The option 'instrument' has no effect with discover=false.");
    }
    catchUp(new GpuThread.Patience(timeout));
  }

  private void handlePlainCode(LoadHooks.Session hooks) throws GpuException {
    if (!settings.is(Setting.INSTRUMENT, "off")) {
      hooks.handlePlainCode(
          settings.is(Setting.INSTRUMENT, "coverage") ? PlainCode.COVERAGE : PlainCode.PROFILE,
          !settings.text(Setting.INCLUDE).isEmpty());
    } else if (settings.path(Setting.UNCOUNTED_LIST).isPresent()) {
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

  void registerShadow(long address) {
    LoadHooks.Session hooks = running;
    if (hooks != null) {
      hooks.registerShadow(address);
    }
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
    while (hooks.awaitEvent()) {
      List<CompletableFuture<Boolean>> waiting = new ArrayList<>();
      for (CompletableFuture<Boolean> next; (next = catchingUp.poll()) != null; ) {
        waiting.add(next);
      }
      try {
        if (!waiting.isEmpty()) {
          hooks.scan();
        }
        for (Optional<Event> event = hooks.nextEvent();
            event.isPresent();
            event = hooks.nextEvent()) {
          switch (event.get()) {
            case Event.Loaded loaded -> add(loaded.load(), loaded.image(), added);
            case Event.Unloaded unloaded ->
                afterSetUp(unloaded.id(), () -> otherEvents.accept(unloaded));
            case Event.Inspect inspect -> inspect.answer().accept(isInstrumented(inspect.image()));
            case Event.Request request -> requests().submit(request);
            case Event.Warning warning -> log.warn(warning.text());
            case Event other -> otherEvents.accept(other);
          }
        }
      } catch (RuntimeException | Error e) {
        log.bug(e);
      }
      waiting.forEach(done -> done.complete(true));
    }
    running = null;
    catchingUp.forEach(done -> done.complete(true));
  }

  private Requests requests() {
    if (requests == null) {
      requests = new Requests(settings, log);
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
    Future<?> _ =
        settingUp.getOrDefault(id, CompletableFuture.completedFuture(true)).thenRun(action);
  }

  private void setUp(LoadHooks.Found found, byte[] bytes, Consumer<Load> added) {
    boolean kept = false;
    try {
      Image image = Image.parse(bytes);
      if (catalog.isInstrumented(image)) {
        DeviceModule module = found.open();
        Optional<ProfiledCode> code = catalog.intern(chosen(image, found, module));
        if (code.isPresent()) {
          // A module that was registered by hand first stays that registration's business.
          Optional<Load> load =
              registry
                  .add(code.get(), module, found)
                  .filter(holder -> holder.found().equals(Optional.of(found)));
          kept = load.isPresent();
          load.ifPresent(added);
        }
      }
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

  /** HSA is handed the one code object that HIP chose; CUDA's hooks see the whole image. */
  private static CodeObject chosen(Image image, LoadHooks.Found found, DeviceModule module)
      throws IOException {
    return found.library() == GpuLibrary.HIP
        ? image.codeObjects().getFirst()
        : image.select(module.device().architecture());
  }

  private boolean isInstrumented(byte[] image) {
    try {
      return catalog.isInstrumented(Image.parse(image));
    } catch (IOException e) {
      log.detail("Passed over an image that could not be read: " + e.getMessage());
      return false;
    }
  }
}
