package dev.offloadprof.internal.gpu;

import java.util.OptionalLong;

/**
 * A code object as it is loaded on one device. Methods that throw call the GPU runtime, and so run
 * on a platform thread of the profiler's own.
 */
public interface DeviceModule {
  Device device();

  /** What the loader added to the image's addresses, if that is known without a look-up. */
  default OptionalLong loadBias() {
    return OptionalLong.empty();
  }

  /** Gives access to the module's memory until the result is closed. */
  DeviceMemory access() throws GpuException;

  /** Waits for the device's kernels, in a way that leaves stream captures valid. */
  void awaitIdle() throws GpuException;
}
