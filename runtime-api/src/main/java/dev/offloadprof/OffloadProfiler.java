package dev.offloadprof;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.internal.engine.ImageSource;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The process's profiler of GPU kernels.
 *
 * <p>Call {@link #register()} before the first GPU work. Instrumented code is then found as it is
 * loaded, and its profile is written when the JVM exits. With no GPU runtime on the machine,
 * nothing is loaded, started, printed or written.
 *
 * <p>Any thread may call any method. Only a null argument or an invalid option throws: every other
 * failure is logged, and shows in the method's result.
 */
public final class OffloadProfiler {
  private static @Nullable OffloadProfiler instance;

  private final Profiler profiler;

  private OffloadProfiler(Profiler profiler) {
    this.profiler = profiler;
  }

  /**
   * Starts the profiler unless it has started, with the options in the {@code offloadprof.*} system
   * properties.
   *
   * @throws IllegalArgumentException if one of those is unknown or has a bad value
   */
  public static OffloadProfiler register() {
    return register(ProfilerOptions.defaults());
  }

  /**
   * Starts the profiler unless it has started. The options take precedence over system properties;
   * those of a later call are ignored, with a warning.
   *
   * @throws IllegalArgumentException if an {@code offloadprof.*} system property is unknown or has
   *     a bad value
   */
  public static synchronized OffloadProfiler register(ProfilerOptions options) {
    requireNonNull(options, "options");
    if (instance == null) {
      instance = new OffloadProfiler(ProcessProfiler.startOrJoin(options.values()));
    } else {
      instance.profiler.noteLateOptions(options.values());
    }
    return instance;
  }

  /** What the profiler is doing, and why. */
  public Status status() {
    return profiler.status();
  }

  /** Whether the profiler is armed or collecting. */
  public boolean isActive() {
    Status.State state = status().state();
    return state == Status.State.ARMED || state == Status.State.COLLECTING;
  }

  /**
   * Profiles a module that the application has just loaded. This is needed only for modules that
   * the profiler cannot find by itself; one that it has found as well counts once.
   *
   * @param module a live {@code hipModule_t} or {@code CUmodule}, whose device is current on this
   *     thread; a virtual thread has no current device of its own, and names the device instead
   * @param image what the module was loaded from. It may have length zero or no bound, as pointers
   *     from native code do, and may be freed when this returns.
   * @return the registration, to be closed before the module is unloaded
   */
  public ProfiledModule registerModule(MemorySegment module, MemorySegment image) {
    return registerModule(module.address(), ImageSource.of(image), OptionalInt.empty());
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment)}, with the image in an array. */
  public ProfiledModule registerModule(MemorySegment module, byte[] image) {
    return registerModule(module.address(), image);
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment)}, with the image in a file. */
  public ProfiledModule registerModule(MemorySegment module, Path image) {
    return registerModule(module.address(), image);
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment)}, with both as addresses. */
  public ProfiledModule registerModule(long module, long image) {
    return registerModule(module, ImageSource.at(image), OptionalInt.empty());
  }

  /** As {@link #registerModule(MemorySegment, byte[])}, with the handle as a number. */
  public ProfiledModule registerModule(long module, byte[] image) {
    return registerModule(module, ImageSource.of(image), OptionalInt.empty());
  }

  /** As {@link #registerModule(MemorySegment, Path)}, with the handle as a number. */
  public ProfiledModule registerModule(long module, Path image) {
    return registerModule(module, ImageSource.of(image), OptionalInt.empty());
  }

  /**
   * As {@link #registerModule(MemorySegment, MemorySegment)}, whatever device is current.
   *
   * @param device the ordinal of the device that the module was loaded on; with CUDA, into its
   *     primary context
   */
  public ProfiledModule registerModule(MemorySegment module, MemorySegment image, int device) {
    return registerModule(module.address(), ImageSource.of(image), OptionalInt.of(device));
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment, int)}, with the image in an array. */
  public ProfiledModule registerModule(MemorySegment module, byte[] image, int device) {
    return registerModule(module.address(), image, device);
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment, int)}, with the image in a file. */
  public ProfiledModule registerModule(MemorySegment module, Path image, int device) {
    return registerModule(module.address(), image, device);
  }

  /** As {@link #registerModule(MemorySegment, MemorySegment, int)}, with both as addresses. */
  public ProfiledModule registerModule(long module, long image, int device) {
    return registerModule(module, ImageSource.at(image), OptionalInt.of(device));
  }

  /** As {@link #registerModule(MemorySegment, byte[], int)}, with the handle as a number. */
  public ProfiledModule registerModule(long module, byte[] image, int device) {
    return registerModule(module, ImageSource.of(image), OptionalInt.of(device));
  }

  /** As {@link #registerModule(MemorySegment, Path, int)}, with the handle as a number. */
  public ProfiledModule registerModule(long module, Path image, int device) {
    return registerModule(module, ImageSource.of(image), OptionalInt.of(device));
  }

  private ProfiledModule registerModule(long module, ImageSource image, OptionalInt device) {
    return profiler.registerModule(module, image, device);
  }

  /**
   * Profiles the HIP code embedded in the native library that holds {@code shadow}, on each device
   * that uses it. Host code that clang instrumented does this by itself.
   *
   * @param shadow the address of the host variable that stands for the table of profile sections
   */
  public void registerShadowVariable(MemorySegment shadow) {
    profiler.registerShadow(shadow.address());
  }

  /**
   * As {@link #registerShadowVariable}, for a variable that stands for one function's record,
   * counters or name. Any one shadow is enough for its whole library.
   */
  public void registerSectionShadowVariable(MemorySegment shadow) {
    profiler.registerShadow(shadow.address());
  }

  /**
   * Brings the profile files up to date. It does not wait for kernels: what they have yet to count
   * goes into the next dump.
   */
  public DumpResult dump() {
    return profiler.dump();
  }

  /**
   * Drops the counts that have not been written; what is in a file stays. A module that cannot be
   * read just now starts anew when it next can.
   */
  public void reset() {
    profiler.reset();
  }

  /**
   * The counts since the start or the last {@link #reset()}, written or not, over all devices and
   * loads. It does not wait for kernels.
   */
  public Snapshot snapshot() {
    return new Snapshot(profiler.snapshot());
  }
}
