package dev.offloadprof.internal.gpu;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The native side of the profiler, found by {@link java.util.ServiceLoader}: it tells of code that
 * is loaded and unloaded, and of calls that clang's host code makes.
 */
public interface LoadHooks {

  /**
   * Loads the native library.
   *
   * @param folder where to unpack it, if not in the temporary folder
   * @param timeout the longest that a hook waits for an answer
   */
  Session start(Optional<Path> folder, Duration timeout) throws GpuException;

  /** What to do about CUDA code that has no counters. */
  enum PlainCode {
    NOTICE,
    PROFILE,
    COVERAGE
  }

  /** The loaded library. */
  interface Session {
    /** Watches these runtimes' loads from now on, without initialising them. */
    void watch(Map<GpuLibrary, Path> libraries) throws GpuException;

    /** Links the calls that setting up a load of this runtime takes. It makes none of them. */
    void prepareFor(GpuLibrary library);

    /**
     * Has the hooks send {@link Event.Request}s. Call it before {@link #watch}.
     *
     * @param alsoNvidias whether the code of NVIDIA's own libraries is of interest too
     */
    void handlePlainCode(PlainCode handling, boolean alsoNvidias) throws GpuException;

    void registerShadow(long address);

    /** Blocks until there is an event or {@link #wake} is called. False once stopped. */
    boolean awaitEvent();

    void wake();

    /** Reports resident code that no hook has seen. */
    void scan();

    /** For one thread only. If it fails, the next call tries the same event again. */
    Optional<Event> nextEvent();

    /** Gives up an event that {@link #nextEvent} has failed on. */
    void dropEvent();

    /**
     * Reports each resident HIP load of this code object, whether or not HIP is being watched, and
     * returns whether there is one. That needs no look-up, which aborts on the wrong device.
     */
    boolean adopt(byte[] codeObject);

    /**
     * Has a native {@code exit()} send an {@link Event.Exit}. Call it once a GPU runtime is up, so
     * that this comes before the runtime's own end. The hooks do it for the code that they find.
     */
    void watchExit();

    /** Asks for an {@link Event.Exit} after the last shutdown hook; false if there will be none. */
    boolean requestExitEvent();

    /** Lets the exit go on. The hooks do nothing from now on. */
    void stop();
  }

  /** A load that the hooks saw. The thread that loaded it waits for one of the two answers. */
  interface Found {
    long id();

    GpuLibrary library();

    /** The {@code CUmodule}; HIP's handle is not known. */
    long handle();

    DeviceModule open() throws GpuException;

    /**
     * Has these ranges saved just before the unload, so that the module can still be read.
     *
     * @param allocation freed at the unload, unless it is 0
     */
    void keep(List<Range> ranges, long allocation);

    void ignore();
  }

  /** Something that happened in native code. */
  @SuppressWarnings("ArrayRecordComponent")
  sealed interface Event {
    record Loaded(Found load, byte[] image) implements Event {}

    /** Native code asks whether an image that it cannot read is instrumented. */
    record Inspect(byte[] image, Consumer<Boolean> answer) implements Event {}

    /** {@code release} frees what was saved of the load. */
    record Unloaded(long id, Runnable release) implements Event {}

    /** A native library registered shadow variables. */
    record Shadows(Path library) implements Event {}

    /** Native code registered a HIP module, and waits for {@code done}. */
    record ModuleOpened(long module, long image, int device, Runnable done) implements Event {}

    record ModuleClosing(long module, Runnable done) implements Event {}

    record DumpRequested(Consumer<Boolean> written) implements Event {}

    /** One of the requests that requests.h describes. An empty reply declines it. */
    record Request(String text, byte[] bytes, Consumer<byte[]> reply) implements Event {}

    record Warning(String text) implements Event {}

    record Exit() implements Event {}
  }
}
