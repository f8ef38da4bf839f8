package dev.offloadprof;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.internal.engine.ImageSource;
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
 *
 * <p>On Java 22 and later, handles, images and shadows can also be given as {@code MemorySegment}s.
 */
public final class OffloadProfiler extends SegmentMethods {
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
   * @param image what the module was loaded from
   * @return the registration, to be closed before the module is unloaded
   */
  public ProfiledModule registerModule(long module, byte[] image) {
    return registerImage(module, ImageSource.of(image), OptionalInt.empty());
  }

  /** As {@link #registerModule(long, byte[])}, with the image in a file. */
  public ProfiledModule registerModule(long module, Path image) {
    return registerImage(module, ImageSource.of(image), OptionalInt.empty());
  }

  /**
   * As {@link #registerModule(long, byte[])}, with the image's address. It may be freed afterwards.
   */
  public ProfiledModule registerModule(long module, long image) {
    return registerImage(module, ImageSource.at(image), OptionalInt.empty());
  }

  /**
   * As {@link #registerModule(long, byte[])}, whatever device is current.
   *
   * @param device the ordinal of the device that the module was loaded on; with CUDA, into its
   *     primary context
   */
  public ProfiledModule registerModule(long module, byte[] image, int device) {
    return registerImage(module, ImageSource.of(image), OptionalInt.of(device));
  }

  /** As {@link #registerModule(long, byte[], int)}, with the image in a file. */
  public ProfiledModule registerModule(long module, Path image, int device) {
    return registerImage(module, ImageSource.of(image), OptionalInt.of(device));
  }

  /** As {@link #registerModule(long, byte[], int)}, with the image's address. */
  public ProfiledModule registerModule(long module, long image, int device) {
    return registerImage(module, ImageSource.at(image), OptionalInt.of(device));
  }

  @Override
  ProfiledModule registerImage(long module, ImageSource image, OptionalInt device) {
    return profiler.registerModule(module, image, device);
  }

  /**
   * Profiles the HIP code embedded in the native library that holds {@code shadow}, on each device
   * that uses it. Host code that clang instrumented does this by itself.
   *
   * @param shadow the address of the host variable that stands for the table of profile sections
   */
  @Override
  public void registerShadowVariable(long shadow) {
    profiler.registerShadow(shadow);
  }

  /**
   * As {@link #registerShadowVariable(long)}, for a variable that stands for one function's record,
   * counters or name. Any one shadow is enough for its whole library.
   */
  public void registerSectionShadowVariable(long shadow) {
    profiler.registerShadow(shadow);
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
