package dev.offloadprof.internal.gpu;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** A vendor's runtime, found by {@link java.util.ServiceLoader}. Making one calls nothing. */
public interface GpuRuntime {
  GpuLibrary library();

  /** Binds to a copy of the library, and checks that it has a device. For a thread of our own. */
  Binding bind(Path library) throws GpuException;

  /** Starts the runtime, as the profiler itself never would, and describes it. For diagnosis. */
  Survey survey(Path library) throws GpuException;

  /** What a runtime says of itself. */
  record Survey(String version, List<Device> devices) {}

  /** A runtime that has a device. */
  interface Binding {
    /**
     * Notes which device a module is on. It runs on the application's thread, and leaves that
     * thread's state as it is.
     *
     * @param device its ordinal, or empty for the thread's current one
     */
    Opener locate(long module, OptionalInt device) throws GpuException;

    /** Whether the process dies if a module is looked into on another device than its own. */
    default boolean abortsOnWrongDevice() {
      return false;
    }
  }

  /** The rest of the work, for a thread of our own. */
  interface Opener {
    DeviceModule open() throws GpuException;
  }
}
