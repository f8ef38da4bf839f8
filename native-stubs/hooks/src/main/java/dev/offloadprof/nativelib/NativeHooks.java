package dev.offloadprof.nativelib;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The functions of offloadprof.h. The state behind them belongs to the process, however many
 * instances there are. One platform thread takes the events; any thread may call the rest.
 */
public final class NativeHooks {
  private static final int INTERFACE_VERSION = 1;

  // All are looked up at once: later, a hook may be waiting under the dynamic linker's lock.
  private final NativeLibrary library;
  private final Downcall start;
  private final Downcall scan;
  private final Downcall nextEvent;
  private final Downcall awaitEvent;
  private final Downcall wake;
  private final Downcall answer;
  private final Downcall watch;
  private final Downcall pin;
  private final Downcall unpin;
  private final Downcall saved;
  private final Downcall release;
  private final Downcall requestExitEvent;
  private final Downcall stop;
  private final Downcall registerShadow;

  // The copy that a JNI library brings may be too old for these.
  private final @Nullable Downcall adopt;
  private final @Nullable Downcall watchExit;
  private volatile @Nullable Downcall reply;

  // These belong to the thread that takes the events.
  private final MemorySegment event = Arena.ofAuto().allocate(EventStruct.LAYOUT);
  private boolean hasEvent;

  private NativeHooks(NativeLibrary library) throws IOException {
    this.library = library;
    start = library.function("offloadprof_start");
    scan = library.function("offloadprof_scan");
    nextEvent = library.function("offloadprof_next_event");
    awaitEvent = library.function("offloadprof_await_event");
    wake = library.function("offloadprof_wake");
    answer = library.function("offloadprof_answer");
    watch = library.function("offloadprof_watch");
    pin = library.function("offloadprof_pin");
    unpin = library.function("offloadprof_unpin");
    saved = library.function("offloadprof_saved");
    release = library.function("offloadprof_release");
    requestExitEvent = library.function("offloadprof_request_exit_event");
    stop = library.function("offloadprof_stop");
    registerShadow = library.function("__llvm_profile_offload_register_shadow_variable");
    adopt = optional("offloadprof_adopt");
    watchExit = optional("offloadprof_watch_exit");
  }

  private @Nullable Downcall optional(String name) {
    try {
      return library.function(name);
    } catch (IOException absent) {
      return null;
    }
  }

  /**
   * Loads the library, unless the process has it already.
   *
   * @param unpackUnder where to put the file while it is loaded; must allow execution
   * @throws IllegalCallerException if the JVM denies native access
   */
  public static NativeHooks load(Path unpackUnder) throws IOException {
    // Fails here, and not in a class initialiser, if native access is denied.
    MemorySegment _ = MemorySegment.NULL.reinterpret(0);
    NativeLibrary library = NativeLibrary.load(unpackUnder);
    int version = library.function("offloadprof_interface_version").callForInt();
    if (version != INTERFACE_VERSION) {
      throw new IOException(
          ("A library brought %s of interface version %d, but this offloadprof needs %d."
                  + " Replace that file with the one in this offloadprof's jar.")
              .formatted(NativeLibrary.NAME, version, INTERFACE_VERSION));
    }
    return new NativeHooks(library);
  }

  /**
   * Installs hooks and returns those that are in place. No GPU is initialised. It may be called
   * again to add a runtime. The HSA hooks also come on by themselves with the first shadow.
   *
   * @param cudaLibrary the driver to load if the process has none; null for {@code libcuda.so.1}
   * @param wait how long a hook waits for an answer, an unpin or, at exit, for {@link #stop}
   */
  public Set<HookedRuntime> start(
      Set<HookedRuntime> runtimes, @Nullable String cudaLibrary, Duration wait) {
    int wanted = 0;
    for (HookedRuntime runtime : runtimes) {
      wanted |= runtime.bit;
    }
    try (Arena arena = Arena.ofConfined()) {
      long name = cudaLibrary == null ? 0 : arena.allocateFrom(cudaLibrary).address();
      int installed =
          start.callForInt(wanted, name, Math.clamp(wait.toMillis(), 0, Integer.MAX_VALUE));
      Set<HookedRuntime> result = EnumSet.noneOf(HookedRuntime.class);
      for (HookedRuntime runtime : runtimes) {
        if ((installed & runtime.bit) != 0) {
          result.add(runtime);
        }
      }
      return result;
    }
  }

  /**
   * Turns {@link HookEvent.Request} on. Call it before the CUDA hooks are installed.
   *
   * @param mode an {@code offloadprof_mode}
   */
  public void instrument(int mode, boolean alsoNvidias) throws IOException {
    reply = library.function("offloadprof_reply");
    library.function("offloadprof_instrument").call(mode, alsoNvidias ? 1 : 0);
  }

  public void reply(long id, byte[] bytes) {
    try (Arena arena = Arena.ofConfined()) {
      long address = arena.allocateFrom(JAVA_BYTE, bytes).address();
      Objects.requireNonNull(reply).call(id, address, bytes.length);
    }
  }

  /**
   * Queues {@link HookEvent.Loaded} for resident code that no hook has seen. Call it after {@link
   * #start} and before each dump. It starts no runtime.
   */
  public void scan() {
    scan.call();
  }

  /** Does not block. A hook that fires on the thread that calls this waits for nothing. */
  public Optional<HookEvent> nextEvent() {
    return nextEvent(event -> event);
  }

  /**
   * The same, in other terms. If the heap runs out on the way, the next call has the same event.
   */
  public <T> Optional<T> nextEvent(Function<HookEvent, T> translation) {
    hasEvent = hasEvent || nextEvent.callForInt(event.address()) != 0;
    Optional<T> next =
        hasEvent
            ? Optional.of(translation.apply(new EventStruct(event).decode()))
            : Optional.empty();
    hasEvent = false;
    return next;
  }

  public void dropEvent() {
    hasEvent = false;
  }

  /**
   * Queues {@link HookEvent.Loaded} for the HSA loads of this ELF file, and says if there are any.
   */
  public boolean adopt(byte[] codeObject) {
    try (Arena arena = Arena.ofConfined()) {
      return adopt != null
          && adopt.callForInt(
                  arena.allocateFrom(JAVA_BYTE, codeObject).address(), codeObject.length)
              != 0;
    }
  }

  /** Has {@code exit()} queue {@link HookEvent.Exit}, before all that was registered earlier. */
  public void watchExit() {
    if (watchExit != null) {
      watchExit.call();
    }
  }

  /** Blocks until there is an event or {@link #wake} was called. Returns false once stopped. */
  public boolean awaitEvent() {
    return awaitEvent.callForInt() != 0;
  }

  /** Ends the current or else the next {@link #awaitEvent}. */
  public void wake() {
    wake.call();
  }

  /** Answers an event other than {@link HookEvent.Loaded}. */
  public void answer(long id, boolean value) {
    answer.call(id, value ? 1 : 0);
  }

  /**
   * Names the memory to save when the object is unloaded. Call it before {@link #unpin}.
   *
   * <p>If the first {@link #pin} of an HSA object fails, it was unloaded before Java got to it and
   * has been saved whole. Name its ranges all the same, as load delta plus ELF address.
   *
   * @param deviceBuffer from an HSA memory pool or {@code cuMemAlloc}, to be freed at the unload;
   *     or 0
   */
  public void watch(long id, List<DeviceRange> ranges, long deviceBuffer) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment words = arena.allocate(JAVA_LONG, 2L * ranges.size());
      long index = 0;
      for (DeviceRange range : ranges) {
        words.setAtIndex(JAVA_LONG, index++, range.address());
        words.setAtIndex(JAVA_LONG, index++, range.size());
      }
      watch.call(id, words.address(), ranges.size(), deviceBuffer);
    }
  }

  /** Drops an object: nothing is saved or freed at its unload, and scans pass over it. */
  public void forget(long id) {
    watch.call(id, 0, 0, 0);
  }

  /**
   * Keeps an object loaded until {@link #unpin}. False if it is gone, in which case {@link
   * HookEvent.Unloaded} has been queued, or if its unload has outlasted the wait.
   */
  public boolean pin(long id) {
    return pin.callForInt(id) != 0;
  }

  public void unpin(long id) {
    unpin.call(id);
  }

  /**
   * The watched ranges of an unloaded object, end to end; empty if they could not be copied. The
   * memory is valid until {@link #release}.
   */
  public Optional<MemorySegment> saved(long id) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment size = arena.allocate(JAVA_LONG);
      long address = saved.callForAddress(id, size.address());
      return address == 0
          ? Optional.empty()
          : Optional.of(MemorySegment.ofAddress(address).reinterpret(size.get(JAVA_LONG, 0)));
    }
  }

  /** Frees what is kept of an unloaded object. */
  public void release(long id) {
    release.call(id);
  }

  /**
   * For a shutdown hook: asks for {@link HookEvent.Exit} after all the others have ended. False if
   * this JVM has no JVMTI, and the caller has to finish by itself.
   */
  public boolean requestExitEvent() {
    return requestExitEvent.callForInt() != 0;
  }

  /** Hooks do nothing from now on, and no object can be pinned. */
  public void stop() {
    stop.call();
  }

  /** Does what clang's host code does for a shadow of either kind. The address is not read. */
  public void registerShadow(long address) {
    registerShadow.call(address);
  }
}
