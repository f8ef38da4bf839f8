package dev.offloadprof.mock;

import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.nativelib.SharedObject;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Watches and disturbs the mock from inside the process that uses it. It starts no runtime. */
public final class MockControl {
  private static final int ANY_DEVICE = -1;

  private final Native c;
  private final SharedObject core;

  private MockControl(Native c, SharedObject core) {
    this.c = c;
    this.core = core;
  }

  /** Finds the mock that this process has loaded, or else the one on its library path. */
  public static MockControl find() {
    try {
      Native c = Native.open();
      return new MockControl(
          c,
          SharedObject.open(c, "libmockgpu.so")
              .orElseThrow(
                  () -> new IllegalArgumentException("libmockgpu.so is not on the library path")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Replaces the injected faults, and lets calls that hang go on.
   *
   * @param faults {@code FUNCTION[@N][#DEVICE][/THREAD]=fail|hang|CODE}, with commas between; or
   *     empty
   */
  public void inject(String faults) {
    try (NativeMemory memory = new NativeMemory(c)) {
      core.call("mock_gpu_inject", memory.copyOf(faults));
    }
  }

  public int hangingCalls() {
    return (int) core.call("mock_gpu_hanging_calls");
  }

  public long calls(String function) {
    return calls(function, ANY_DEVICE);
  }

  /** How often a function was called while a device was current. */
  public long calls(String function, int device) {
    try (NativeMemory memory = new NativeMemory(c)) {
      return core.call("mock_gpu_calls", memory.copyOf(function), device);
    }
  }

  public long liveAllocations() {
    return core.call("mock_gpu_live_allocations");
  }

  public long loadedCodeObjects() {
    return core.call("mock_gpu_loaded_code_objects");
  }

  public byte[] read(long address, int size) {
    try (NativeMemory memory = new NativeMemory(c)) {
      long host = memory.allocate(size);
      access("mock_gpu_read", address, host, size);
      return c.bytes(host, size);
    }
  }

  /** Overwrites device memory, constants too. */
  public void write(long address, byte[] bytes) {
    try (NativeMemory memory = new NativeMemory(c)) {
      access("mock_gpu_write", address, memory.copyOf(bytes), bytes.length);
    }
  }

  /** From now on the device fails all work, as after a kernel's fault. */
  public void faultDevice(int device) {
    core.call("mock_gpu_fault_device", device);
  }

  private void access(String function, long address, long host, int size) {
    if ((int) core.call(function, address, host, size) != 0) {
      throw new IllegalArgumentException(
          "%d bytes at %#x are not live device memory.".formatted(size, address));
    }
  }
}
