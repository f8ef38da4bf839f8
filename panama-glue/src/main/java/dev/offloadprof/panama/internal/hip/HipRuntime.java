package dev.offloadprof.panama.internal.hip;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.panama.internal.DeviceChoice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** HIP modules that are registered by hand. */
public final class HipRuntime implements GpuRuntime {
  /** For {@link java.util.ServiceLoader}. */
  public HipRuntime() {}

  @Override
  public GpuLibrary library() {
    return GpuLibrary.HIP;
  }

  @Override
  public Binding bind(Path library) throws GpuException {
    Hip hip = new Hip(library);
    int devices = DeviceChoice.requireDevices(library, hip::deviceCount);
    return new Binding() {
      @Override
      public Opener locate(long module, OptionalInt device) throws GpuException {
        int ordinal = choose(hip, device, devices);
        return () ->
            new HipModule(
                hip, module, ordinal, hip.describe(ordinal), new ResetProofMemory(hip, ordinal));
      }

      @Override
      public boolean abortsOnWrongDevice() {
        return devices > 1;
      }
    };
  }

  @Override
  public Survey survey(Path library) throws GpuException {
    Hip hip = new Hip(library);
    List<Device> devices = new ArrayList<>();
    for (int i = 0, count = DeviceChoice.requireDevices(library, hip::deviceCount);
        i < count;
        i++) {
      devices.add(hip.describe(i));
    }
    return new Survey(hip.version(), devices);
  }

  private static int choose(Hip hip, OptionalInt device, int devices) throws GpuException {
    OptionalInt known = DeviceChoice.withoutAsking(device, devices);
    return known.isPresent() ? known.getAsInt() : devices == 1 ? 0 : hip.currentDevice();
  }
}
