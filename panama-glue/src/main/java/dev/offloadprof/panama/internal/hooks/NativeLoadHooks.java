package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.panama.internal.NativeAccess;
import dev.offloadprof.panama.internal.VendorLibrary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** liboffloadprof.so, in the collector's terms. */
public final class NativeLoadHooks implements LoadHooks {
  // The functions that the set-up of a found module calls.
  private static final List<String> CUDA_SET_UP =
      List.of(
          "cuCtxSetCurrent",
          "cuThreadExchangeStreamCaptureMode",
          "cuCtxGetDevice",
          "cuDeviceGetName",
          "cuDeviceGetAttribute",
          "cuStreamCreate",
          "cuModuleGetGlobal_v2",
          "cuMemAlloc_v2",
          "cuMemsetD8Async",
          "cuStreamSynchronize",
          "cuMemcpyHtoDAsync_v2",
          "cuStreamDestroy_v2");
  private static final List<String> HSA_SET_UP =
      List.of(
          "hsa_agent_get_info",
          "hsa_amd_agent_iterate_memory_pools",
          "hsa_amd_memory_pool_get_info",
          "hsa_amd_memory_pool_allocate",
          "hsa_amd_memory_fill",
          "hsa_memory_copy");

  /** For {@link java.util.ServiceLoader}. */
  public NativeLoadHooks() {}

  @Override
  public Session start(Optional<Path> folder, Duration timeout) throws GpuException {
    Path unpackUnder = folder.orElse(Path.of(System.getProperty("java.io.tmpdir", "/tmp")));
    Native c = NativeAccess.open(Optional.of(unpackUnder));
    try {
      HookLibrary hooks = new HookLibrary(c, unpackUnder);
      long waitMillis = Math.min(timeout.toMillis(), Integer.MAX_VALUE);
      hooks.call("offloadprof_start", 0, 0, waitMillis);
      return new Started(hooks, new HookEvents(hooks), waitMillis);
    } catch (IOException e) {
      throw NativeAccess.notLoaded(GpuException.Kind.FAILED, e);
    }
  }

  private record Started(HookLibrary hooks, HookEvents events, long waitMillis) implements Session {
    @Override
    public void watch(Map<GpuLibrary, Path> libraries) throws GpuException {
      Path driver = libraries.get(GpuLibrary.CUDA);
      int missing =
          (libraries.containsKey(GpuLibrary.HIP) ? HookLibrary.HSA : 0)
              | (driver != null ? HookLibrary.CUDA : 0);
      try (NativeMemory memory = new NativeMemory(hooks.c())) {
        long name = driver == null ? 0 : memory.copyOf(driver.toString());
        missing &= ~hooks.call("offloadprof_start", missing, name, waitMillis);
      }
      if (missing != 0) {
        String names =
            missing == HookLibrary.HSA
                ? "HSA"
                : missing == HookLibrary.CUDA ? "CUDA" : "HSA and CUDA";
        throw new GpuException(
            "the load hooks for %s could not be installed; check that %s can be loaded"
                .formatted(names, libraries.values()));
      }
    }

    @Override
    public void prepareFor(GpuLibrary library) {
      VendorLibrary.link(hooks.c(), library == GpuLibrary.CUDA ? CUDA_SET_UP : HSA_SET_UP);
    }

    @Override
    public void handlePlainCode(PlainCode handling, boolean alsoNvidias) throws GpuException {
      if (!hooks.has("offloadprof_instrument")) {
        throw new GpuException(
            "a library brought a "
                + NativeLibrary.NAME
                + " that cannot instrument; replace that file with the one in this offloadprof's jar");
      }
      int mode =
          switch (handling) {
            case NOTICE -> 1;
            case PROFILE -> 2;
            case COVERAGE -> 3;
          };
      hooks.call("offloadprof_instrument", mode, alsoNvidias ? 1 : 0);
    }

    @Override
    public boolean adopt(byte[] codeObject) {
      try (NativeMemory memory = new NativeMemory(hooks.c())) {
        return hooks.call("offloadprof_adopt", memory.copyOf(codeObject), codeObject.length) != 0;
      }
    }

    @Override
    public Optional<Event> nextEvent() {
      return events.next();
    }

    @Override
    public void dropEvent() {
      events.drop();
    }

    @Override
    public void registerShadow(long address) {
      hooks.registerShadow(address);
    }

    @Override
    public boolean awaitEvent() {
      return hooks.call("offloadprof_await_event") != 0;
    }

    @Override
    public void wake() {
      hooks.call("offloadprof_wake");
    }

    @Override
    public void scan() {
      hooks.call("offloadprof_scan");
    }

    @Override
    public void watchExit() {
      hooks.call("offloadprof_watch_exit");
    }

    @Override
    public boolean requestExitEvent() {
      return hooks.call("offloadprof_request_exit_event") != 0;
    }

    @Override
    public void stop() {
      hooks.call("offloadprof_stop");
    }
  }
}
