package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.nativelib.HookEvent;
import dev.offloadprof.nativelib.HookedRuntime;
import dev.offloadprof.nativelib.NativeHooks;
import dev.offloadprof.panama.internal.NativeAccess;
import dev.offloadprof.panama.internal.cuda.CudaRuntime;
import dev.offloadprof.panama.internal.hip.HsaAgents;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** liboffloadprof.so, in the collector's terms. */
public final class NativeLoadHooks implements LoadHooks {
  /** For {@link java.util.ServiceLoader}. */
  public NativeLoadHooks() {}

  @Override
  public Session start(Optional<Path> folder, Duration timeout) throws GpuException {
    NativeAccess.require();
    try {
      NativeHooks hooks =
          NativeHooks.load(folder.orElse(Path.of(System.getProperty("java.io.tmpdir", "/tmp"))));
      hooks.start(Set.of(), null, timeout);
      return new Started(hooks, timeout);
    } catch (IllegalCallerException e) {
      throw NativeAccess.denied();
    } catch (IOException e) {
      throw new GpuException(
          e.getMessage() + " (the option 'native-dir' says where the hooks are unpacked)");
    }
  }

  private static final class Started implements Session {
    private final NativeHooks hooks;
    private final Duration timeout;

    // Bound at the first load, when the application has chosen its libraries.
    private volatile @Nullable HsaAgents hsa;
    private volatile CudaRuntime.@Nullable Contexts cuda;

    Started(NativeHooks hooks, Duration timeout) {
      this.hooks = hooks;
      this.timeout = timeout;
    }

    @Override
    public void watch(Map<GpuLibrary, Path> libraries) throws GpuException {
      Path driver = libraries.get(GpuLibrary.CUDA);
      Set<HookedRuntime> missing = EnumSet.noneOf(HookedRuntime.class);
      if (libraries.containsKey(GpuLibrary.HIP)) {
        missing.add(HookedRuntime.HSA);
      }
      if (driver != null) {
        missing.add(HookedRuntime.CUDA);
      }
      missing.removeAll(hooks.start(missing, driver == null ? null : driver.toString(), timeout));
      if (!missing.isEmpty()) {
        throw new GpuException(
            "the load hooks for "
                + missing
                + " could not be installed; check that "
                + libraries.values()
                + " can be loaded");
      }
    }

    @Override
    public void handlePlainCode(PlainCode handling, boolean alsoNvidias) throws GpuException {
      int mode =
          switch (handling) {
            case NOTICE -> 1;
            case PROFILE -> 2;
            case COVERAGE -> 3;
          };
      try {
        hooks.instrument(mode, alsoNvidias);
      } catch (IOException e) {
        throw new GpuException(
            e.getMessage() + "; replace that file with the one in this offloadprof's jar");
      }
    }

    @Override
    public Optional<Event> nextEvent() {
      return hooks.nextEvent(this::translate);
    }

    @Override
    public void dropEvent() {
      hooks.dropEvent();
    }

    @Override
    public boolean adopt(byte[] codeObject) {
      return hooks.adopt(codeObject);
    }

    @Override
    public void watchExit() {
      hooks.watchExit();
    }

    private Event translate(HookEvent event) {
      return switch (event) {
        case HookEvent.Loaded e -> new Event.Loaded(found(e), e.image());
        case HookEvent.Unloaded e -> new Event.Unloaded(e.id(), () -> hooks.release(e.id()));
        case HookEvent.Inspect e -> new Event.Inspect(e.image(), yes -> hooks.answer(e.id(), yes));
        case HookEvent.Shadow e -> new Event.Shadows(e.library());
        case HookEvent.Collect e -> new Event.DumpRequested(done -> hooks.answer(e.id(), done));
        case HookEvent.ModuleRegistered e ->
            new Event.ModuleOpened(
                e.handle(), e.imageAddress(), e.device(), () -> hooks.answer(e.id(), true));
        case HookEvent.ModuleClosing e ->
            new Event.ModuleClosing(e.handle(), () -> hooks.answer(e.id(), true));
        case HookEvent.Request e ->
            new Event.Request(e.text(), e.bytes(), reply -> hooks.reply(e.id(), reply));
        case HookEvent.Note e -> new Event.Warning(e.text());
        case HookEvent.Exit _ -> new Event.Exit();
      };
    }

    private Found found(HookEvent.Loaded event) {
      // Copied out, so that the load does not keep the event's image alive.
      long owner = event.owner();
      long handle = event.handle();
      long loadDelta = event.loadDelta();
      return event.runtime() == HookedRuntime.HSA
          ? new HookedModule(
              hooks, event.id(), GpuLibrary.HIP, handle, () -> hsaModule(owner, loadDelta))
          : new HookedModule(
              hooks, event.id(), GpuLibrary.CUDA, handle, () -> cudaModule(owner, handle));
    }

    private DeviceModule hsaModule(long agent, long loadDelta) throws GpuException {
      HsaAgents agents = hsa;
      if (agents == null) {
        agents = new HsaAgents();
        hsa = agents;
      }
      return agents.module(agent, loadDelta);
    }

    private DeviceModule cudaModule(long context, long module) throws GpuException {
      CudaRuntime.Contexts contexts = cuda;
      if (contexts == null) {
        contexts = CudaRuntime.contexts(GpuLibrary.CUDA.loaded().orElse(Path.of("libcuda.so.1")));
        cuda = contexts;
      }
      return contexts.module(context, module);
    }

    @Override
    public void registerShadow(long address) {
      hooks.registerShadow(address);
    }

    @Override
    public boolean awaitEvent() {
      return hooks.awaitEvent();
    }

    @Override
    public void wake() {
      hooks.wake();
    }

    @Override
    public void scan() {
      hooks.scan();
    }

    @Override
    public boolean requestExitEvent() {
      return hooks.requestExitEvent();
    }

    @Override
    public void stop() {
      hooks.stop();
    }
  }
}
