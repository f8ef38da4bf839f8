package dev.offloadprof.internal.engine;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.internal.collect.CodeCatalog;
import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.GpuThread;
import dev.offloadprof.internal.collect.GpuThread.Patience;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.LoadRegistry;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** The modules that are registered by hand. The state belongs to the worker's thread. */
public final class ManualModules {
  private final Map<GpuLibrary, GpuRuntime.Binding> bound = new EnumMap<>(GpuLibrary.class);

  /** How many open registrations stand for each load that the hooks do not watch. */
  private final Map<Load, Integer> holders = new HashMap<>();

  private final Worker worker;
  private final CodeCatalog catalog;
  private final LoadRegistry registry;
  private final Collector collector;
  private final Discovery discovery;
  private final GpuThread gpu;
  private final Settings settings;

  public ManualModules(
      Worker worker,
      GpuThread gpu,
      CodeCatalog catalog,
      LoadRegistry registry,
      Collector collector,
      Discovery discovery,
      Settings settings) {
    this.discovery = discovery;
    this.worker = worker;
    this.catalog = catalog;
    this.registry = registry;
    this.collector = collector;
    this.gpu = gpu;
    this.settings = settings;
  }

  /**
   * Starts collecting a module, unless that has been done. It runs on the application's thread,
   * which alone knows its current device.
   *
   * @param added is told of a load that is new
   * @return the loads to {@link #close}
   */
  public List<Load> open(long module, ImageSource source, OptionalInt device, Consumer<Load> added)
      throws GpuException {
    Image image;
    try {
      image = Images.parse(source.read());
    } catch (IOException e) {
      throw badImage(e);
    }
    GpuLibrary library = libraryFor(image);
    // Before the handle is judged: with no device the load has failed, and that is the cause.
    GpuRuntime.Binding runtime = worker.call(() -> bind(library));
    if (module == 0) {
      throw new GpuException("its handle is NULL. Register a module after its load has succeeded");
    }
    try {
      if (!catalog.isInstrumented(image)) {
        throw uninstrumented();
      }
      boolean isResident = runtime.abortsOnWrongDevice() && adopt(image);
      List<Load> found = alreadyFound(module, image, library);
      if (isResident && found.isEmpty()) {
        throw new GpuException("it could not be set up, as another warning says");
      }
      if (!found.isEmpty()) {
        return found;
      }
    } catch (IOException e) {
      throw badImage(e);
    }
    GpuRuntime.Opener opener = runtime.locate(module, device);
    return worker.call(() -> add(opener, image, added));
  }

  private boolean adopt(Image image) throws IOException {
    boolean isResident = false;
    for (CodeObject object : image.codeObjects()) {
      isResident |= discovery.adopt(object.bytes());
    }
    return isResident;
  }

  private static GpuException badImage(IOException cause) {
    return new GpuException("its image cannot be used: " + FileErrors.describe(cause));
  }

  private static GpuLibrary libraryFor(Image image) throws GpuException {
    return switch (image.platform()) {
      case HIP -> GpuLibrary.HIP;
      case CUDA -> GpuLibrary.CUDA;
      case HOST ->
          throw new GpuException(
              "its image is code for a CPU. Pass the image that the module was loaded from");
    };
  }

  /** The runtime, bound only now so that it is the copy which the application has loaded. */
  private GpuRuntime.Binding bind(GpuLibrary library) throws GpuException {
    GpuRuntime.Binding known = bound.get(library);
    if (known != null) {
      return known;
    }
    Path path = settings.findLibraries().get(library);
    if (path == null) {
      throw new GpuException("it is " + library + " code, and no such runtime is installed");
    }
    for (GpuRuntime runtime : ServiceLoader.load(GpuRuntime.class, getClass().getClassLoader())) {
      if (runtime.library() == library) {
        GpuRuntime.Binding binding = gpu.call(library, patience(), () -> runtime.bind(path));
        bound.put(library, binding);
        discovery.watchExit();
        return binding;
      }
    }
    throw GpuException.missingBackEnd();
  }

  /**
   * The loads that the hooks have found and that this module is among. Using them spares a look-up,
   * which aborts the process if it is made on the wrong device. HIP's handles are not known to the
   * hooks, but the hooks list all its code, so there the image is enough.
   */
  private List<Load> alreadyFound(long module, Image image, GpuLibrary library) throws IOException {
    List<Load> matches = new ArrayList<>();
    for (Load load : registry.foundWhere(found -> found.library() == library)) {
      LoadHooks.Found found = load.found().orElseThrow();
      if (library == GpuLibrary.CUDA ? found.handle() == module : holds(image, load.code())) {
        matches.add(load);
      }
    }
    return matches;
  }

  private static boolean holds(Image image, ProfiledCode code) throws IOException {
    for (CodeObject object : image.codeObjects()) {
      if (code.hasContents(object.bytes())) {
        return true;
      }
    }
    return false;
  }

  private List<Load> add(GpuRuntime.Opener opener, Image image, Consumer<Load> added)
      throws GpuException {
    Patience patience = patience();
    DeviceModule module = gpu.call(opener, patience, opener::open);
    ProfiledCode code;
    try {
      code =
          catalog
              .intern(image.select(module.device().architecture()))
              .orElseThrow(ManualModules::uninstrumented);
    } catch (IOException e) {
      throw badImage(e);
    }
    Optional<Load> load =
        gpu.call(opener, patience, () -> registry.add(code, module, null, none -> {}));
    if (load.isPresent()
        && load.get().found().isEmpty()
        && holders.merge(load.get(), 1, Integer::sum) == 1) {
      added.accept(load.get());
    }
    return load.stream().toList();
  }

  private static GpuException uninstrumented() {
    return new GpuException("it is not instrumented. Build it with 'offloadprof compile'");
  }

  /** Collects the loads, for the last time if nothing else holds them. Returns the problems. */
  public List<String> close(List<Load> loads) {
    Patience patience = patience();
    List<String> problems = new ArrayList<>();
    for (Load load : loads) {
      boolean last = holders.remove(load, 1);
      holders.computeIfPresent(load, (unused, count) -> count - 1);
      problems.addAll(
          last ? collector.close(load, patience) : collector.collect(List.of(load), patience));
    }
    return problems;
  }

  private Patience patience() {
    return new Patience(settings.duration(Setting.TIMEOUT));
  }
}
