package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import java.nio.file.Path;
import java.util.OptionalInt;

/** The rules, common to HIP and CUDA, for which device a module is taken to be on. */
public final class DeviceChoice {
  private DeviceChoice() {}

  /** Asks a runtime how many devices it has. */
  public interface Counter {
    int count() throws GpuException;
  }

  public static int requireDevices(Path library, Counter counter) throws GpuException {
    String cause = "it lists none";
    try {
      int devices = counter.count();
      if (devices > 0) {
        return devices;
      }
    } catch (GpuException e) {
      cause = e.getMessage();
    }
    throw new GpuException(
        GpuException.Kind.UNUSABLE,
        library
            + " has no usable device: "
            + cause
            + ". Check the driver, and that this process may open the GPU's device files");
  }

  /** The device; empty if the calling thread's current one is meant and can be trusted. */
  public static OptionalInt withoutAsking(OptionalInt given, int devices) throws GpuException {
    if (given.isPresent() && (given.getAsInt() < 0 || given.getAsInt() >= devices)) {
      throw new GpuException(
          "there is no device " + given.getAsInt() + ". Give one from 0 to " + (devices - 1));
    }
    if (given.isPresent() || !isOnVirtualThread()) {
      return given;
    }
    // Its carrier may have changed since the load, and a look-up on the wrong device can abort.
    if (devices > 1) {
      throw new GpuException(
          "a virtual thread has no current device. Pass the device to registerModule");
    }
    return OptionalInt.of(0);
  }

  /** Java 17 has no {@code Thread.isVirtual}. */
  private static boolean isOnVirtualThread() {
    return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
  }
}
