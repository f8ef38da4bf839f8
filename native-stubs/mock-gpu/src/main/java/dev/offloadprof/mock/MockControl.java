package dev.offloadprof.mock;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Watches and disturbs the mock from inside the process that uses it. It starts no runtime. */
public final class MockControl {
  private static final int ANY_DEVICE = -1;
  private static final FunctionDescriptor ACCESS =
      FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS, JAVA_LONG);

  private final SymbolLookup core;

  private MockControl(SymbolLookup core) {
    this.core = core;
  }

  /** Finds the mock that this process has loaded, or else the one on its library path. */
  public static MockControl find() {
    return new MockControl(SymbolLookup.libraryLookup("libmockgpu.so", Arena.global()));
  }

  /**
   * Replaces the injected faults, and lets calls that hang go on.
   *
   * @param faults {@code FUNCTION[@N][#DEVICE][/THREAD]=fail|hang|CODE}, with commas between; or
   *     empty
   */
  public void inject(String faults) {
    try (Arena arena = Arena.ofConfined()) {
      call("mock_gpu_inject", FunctionDescriptor.ofVoid(ADDRESS), arena.allocateFrom(faults));
    }
  }

  public int hangingCalls() {
    return (int) call("mock_gpu_hanging_calls", FunctionDescriptor.of(JAVA_INT));
  }

  public long calls(String function) {
    return calls(function, ANY_DEVICE);
  }

  /** How often a function was called while a device was current. */
  public long calls(String function, int device) {
    try (Arena arena = Arena.ofConfined()) {
      FunctionDescriptor type = FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT);
      return call("mock_gpu_calls", type, arena.allocateFrom(function), device);
    }
  }

  public long liveAllocations() {
    return call("mock_gpu_live_allocations", FunctionDescriptor.of(JAVA_LONG));
  }

  public long loadedCodeObjects() {
    return call("mock_gpu_loaded_code_objects", FunctionDescriptor.of(JAVA_LONG));
  }

  public byte[] read(long address, int size) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(size);
      access("mock_gpu_read", address, bytes);
      return bytes.toArray(JAVA_BYTE);
    }
  }

  /** Overwrites device memory, constants too. */
  public void write(long address, byte[] bytes) {
    try (Arena arena = Arena.ofConfined()) {
      access("mock_gpu_write", address, arena.allocateFrom(JAVA_BYTE, bytes));
    }
  }

  /** From now on the device fails all work, as after a kernel's fault. */
  public void faultDevice(int device) {
    call("mock_gpu_fault_device", FunctionDescriptor.ofVoid(JAVA_INT), device);
  }

  private void access(String function, long address, MemorySegment bytes) {
    if (call(function, ACCESS, address, bytes, bytes.byteSize()) != 0) {
      throw new IllegalArgumentException(
          "%d bytes at %#x are not live device memory.".formatted(bytes.byteSize(), address));
    }
  }

  private long call(String function, FunctionDescriptor type, Object... arguments) {
    try {
      Object result =
          Linker.nativeLinker()
              .downcallHandle(core.findOrThrow(function), type)
              .invokeWithArguments(arguments);
      return result instanceof Number number ? number.longValue() : 0;
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
  }
}
