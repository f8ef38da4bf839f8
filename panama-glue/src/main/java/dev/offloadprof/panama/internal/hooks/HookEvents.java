package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.panama.internal.cuda.CudaRuntime;
import dev.offloadprof.panama.internal.hip.HsaAgents;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes the events of offloadprof.h from their queue. For use by one thread. */
final class HookEvents {
  // Where the fields of struct offloadprof_event lie.
  private static final int KIND = 0;
  private static final int RUNTIME = 4;
  private static final int ID = 8;
  private static final int IMAGE = 16;
  private static final int IMAGE_SIZE = 24;
  private static final int OWNER = 32;
  private static final int HANDLE = 40;
  private static final int LOAD_DELTA = 48;
  private static final int TEXT = 56;
  private static final int SIZE = 64;

  private final HookLibrary hooks;
  private final long address;
  private final ByteBuffer event;
  private boolean hasEvent;

  // Bound at the first load, when the application has chosen its libraries.
  private volatile @Nullable HsaAgents hsa;
  private volatile CudaRuntime.@Nullable Contexts cuda;

  HookEvents(HookLibrary hooks) {
    this.hooks = hooks;
    this.address = new NativeMemory(hooks.c()).allocate(SIZE); // It lasts as long as the process.
    this.event = hooks.c().view(address, SIZE);
  }

  /** If the heap runs out on the way, the next call has the same event. */
  Optional<Event> next() {
    hasEvent = hasEvent || hooks.call("offloadprof_next_event", address) != 0;
    Optional<Event> next = hasEvent ? Optional.of(decode()) : Optional.empty();
    hasEvent = false;
    return next;
  }

  void drop() {
    hasEvent = false;
  }

  /** Copies everything out of native memory. The numbers are {@code offloadprof_event_kind}. */
  private Event decode() {
    long id = event.getLong(ID);
    long owner = event.getLong(OWNER);
    long handle = event.getLong(HANDLE);
    return switch (event.getInt(KIND)) {
      case 1 -> new Event.Loaded(found(id, owner, handle, event.getLong(LOAD_DELTA)), image());
      case 2 -> new Event.Unloaded(id, () -> hooks.call("offloadprof_release", id));
      case 3 -> shadows();
      case 4 -> new Event.DumpRequested(written -> hooks.answer(id, written));
      case 5 -> new Event.Exit();
      case 6 -> new Event.Warning(text());
      case 7 ->
          new Event.ModuleOpened(
              handle, event.getLong(IMAGE), (int) owner, () -> hooks.answer(id, true));
      case 8 -> new Event.ModuleClosing(handle, () -> hooks.answer(id, true));
      case 9 -> new Event.Inspect(image(), isInstrumented -> hooks.answer(id, isInstrumented));
      case 10 -> new Event.Request(text(), image(), reply -> hooks.reply(id, reply));
      default -> throw new IllegalStateException("Unknown native event " + event.getInt(KIND));
    };
  }

  private byte[] image() {
    return hooks.c().bytes(event.getLong(IMAGE), event.getLong(IMAGE_SIZE));
  }

  private String text() {
    return hooks.c().text(event.getLong(TEXT));
  }

  private Event shadows() {
    try {
      return new Event.Shadows(Path.of(text()));
    } catch (InvalidPathException e) {
      return new Event.Warning("The locale cannot spell the path of the library " + text());
    }
  }

  private LoadHooks.Found found(long id, long owner, long handle, long loadDelta) {
    return event.getInt(RUNTIME) == HookLibrary.HSA
        ? new HookedModule(hooks, id, GpuLibrary.HIP, handle, () -> hsaModule(owner, loadDelta))
        : new HookedModule(hooks, id, GpuLibrary.CUDA, handle, () -> cudaModule(owner, handle));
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
}
