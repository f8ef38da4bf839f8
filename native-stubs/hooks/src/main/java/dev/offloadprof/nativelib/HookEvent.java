package dev.offloadprof.nativelib;

import java.nio.file.Path;

/** What the native hooks report. Where an event names an answer, a thread is waiting for it. */
@SuppressWarnings("ArrayRecordComponent") // each image is a fresh copy, handed to one consumer
public sealed interface HookEvent {
  /**
   * Code that may be instrumented is on a device. Answer with {@link NativeHooks#watch} or {@link
   * NativeHooks#forget}.
   *
   * @param image for HSA the ELF file that was loaded; for CUDA PTX, a cubin or a fat binary
   * @param owner the {@code hsa_agent_t} or {@code CUcontext}
   * @param handle the {@code hsa_executable_t} or {@code CUmodule}; use it only while pinned
   * @param loadDelta for HSA, device address minus ELF virtual address
   */
  record Loaded(
      long id, HookedRuntime runtime, byte[] image, long owner, long handle, long loadDelta)
      implements HookEvent {}

  /**
   * An object is gone: take {@link NativeHooks#saved}, then {@link NativeHooks#release} it. The id
   * may be one that has been forgotten meanwhile.
   */
  record Unloaded(long id) implements HookEvent {}

  /** A library registers shadow variables. Its code is reported as {@link Loaded} once used. */
  record Shadow(Path library) implements HookEvent {}

  /** Host code asks for a dump. {@link NativeHooks#answer} whether it was written. */
  record Collect(long id) implements HookEvent {}

  /** All shutdown hooks have ended. Answer with {@link NativeHooks#stop}. */
  record Exit() implements HookEvent {}

  /** A warning for the log. */
  record Note(String text) implements HookEvent {}

  /**
   * Host code registers a HIP module. {@link NativeHooks#answer} with any value.
   *
   * @param imageAddress the caller's pointer, which may be invalid
   */
  record ModuleRegistered(long id, long handle, long imageAddress, int device)
      implements HookEvent {}

  /** Host code is about to unload a HIP module. {@link NativeHooks#answer} with any value. */
  record ModuleClosing(long id, long handle) implements HookEvent {}

  /**
   * A CUDA library has a compressed image. {@link NativeHooks#answer} whether it is instrumented;
   * if so, a {@link Loaded} follows for each context.
   */
  record Inspect(long id, byte[] image) implements HookEvent {}

  /** One of the requests in requests.h. Answer with {@link NativeHooks#reply}. */
  record Request(long id, String text, byte[] bytes) implements HookEvent {}
}
