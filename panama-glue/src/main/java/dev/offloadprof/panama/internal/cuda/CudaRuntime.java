package dev.offloadprof.panama.internal.cuda;

import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.GpuRuntime;
import dev.offloadprof.panama.internal.DeviceChoice;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** CUDA modules. The driver is never initialised here: that is the application's to do. */
public final class CudaRuntime implements GpuRuntime {
  /** For {@link java.util.ServiceLoader}. */
  public CudaRuntime() {}

  @Override
  public GpuLibrary library() {
    return GpuLibrary.CUDA;
  }

  @Override
  public Binding bind(Path library) throws GpuException {
    Cuda cuda = new Cuda(library);
    int devices = DeviceChoice.requireDevices(library, cuda::deviceCount);
    HeldContexts contexts = new HeldContexts(cuda);
    return (module, device) -> {
      OptionalInt ordinal = DeviceChoice.withoutAsking(device, devices);
      if (ordinal.isPresent()) {
        return () -> CudaModule.open(cuda, cuda.primaryContext(ordinal.getAsInt()), module);
      }
      long context = cuda.currentContext();
      if (context == 0) {
        throw new GpuException(
            "this thread has no current context. Make the module's current, or pass its device");
      }
      return () -> {
        contexts.hold(context);
        return CudaModule.open(cuda, context, module);
      };
    };
  }

  @Override
  public Survey survey(Path library) throws GpuException {
    Cuda cuda = new Cuda(library);
    List<Device> devices = new ArrayList<>();
    for (int i = 0, count = DeviceChoice.requireDevices(library, cuda::startAndCountDevices);
        i < count;
        i++) {
      devices.add(cuda.describe("cuda device " + i, cuda.device(i)));
    }
    return new Survey(cuda.version(), devices);
  }

  /** Opens modules whose context the hooks have named. */
  public interface Contexts {
    DeviceModule module(long context, long module) throws GpuException;
  }

  public static Contexts contexts(Path library) throws GpuException {
    Cuda cuda = new Cuda(library);
    return (context, module) -> CudaModule.open(cuda, context, module);
  }
}
