package example;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;

/** The least binding to HIP and CUDA that runs a kernel, on the thread that made it. */
final class Gpu {
  private static final int BLOCK = 64;

  private final boolean isCuda;
  private final SymbolLookup library;
  private final long module;

  Gpu(byte[] image) {
    isCuda = image[0] == '/'; // PTX starts with a comment.
    library =
        isCuda
            ? open(List.of("libcuda.so.1"))
            : open(List.of("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so"));
    call(isCuda ? "cuInit" : "hipInit", 0);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      if (isCuda) {
        call("cuDevicePrimaryCtxRetain", out.address(), 0);
        call("cuCtxSetCurrent", out.get(JAVA_LONG, 0));
      }
      MemorySegment copy = arena.allocateFrom(JAVA_BYTE, Arrays.copyOf(image, image.length + 1));
      call(isCuda ? "cuModuleLoadData" : "hipModuleLoadData", out.address(), copy.address());
      module = out.get(JAVA_LONG, 0);
    }
  }

  /** Runs {@code kernel(data, arguments...)} on at least that many threads, and waits. */
  void run(String kernel, int threads, MemorySegment data, int... arguments) {
    if (threads == 0) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment function = arena.allocate(JAVA_LONG);
      long name = arena.allocateFrom(kernel).address();
      call(
          isCuda ? "cuModuleGetFunction" : "hipModuleGetFunction",
          function.address(),
          module,
          name);

      MemorySegment buffer = arena.allocate(JAVA_LONG);
      call(isCuda ? "cuMemAlloc_v2" : "hipMalloc", buffer.address(), data.byteSize());
      long device = buffer.get(JAVA_LONG, 0);
      try {
        MemorySegment pointers = arena.allocate(ADDRESS, 1 + arguments.length);
        pointers.setAtIndex(ADDRESS, 0, buffer);
        for (int i = 0; i < arguments.length; i++) {
          pointers.setAtIndex(ADDRESS, 1 + i, arena.allocateFrom(JAVA_INT, arguments[i]));
        }
        call(isCuda ? "cuMemcpyHtoD_v2" : "hipMemcpyHtoD", device, data.address(), data.byteSize());
        long[] launch = {
          function.get(JAVA_LONG, 0),
          Math.ceilDiv(threads, BLOCK),
          1,
          1,
          BLOCK,
          1,
          1,
          0,
          0,
          pointers.address(),
          0
        };
        call(isCuda ? "cuLaunchKernel" : "hipModuleLaunchKernel", launch);
        call(isCuda ? "cuMemcpyDtoH_v2" : "hipMemcpyDtoH", data.address(), device, data.byteSize());
      } finally {
        call(isCuda ? "cuMemFree_v2" : "hipFree", device);
      }
    }
  }

  private static SymbolLookup open(List<String> names) {
    for (String name : names) {
      try {
        return SymbolLookup.libraryLookup(name, Arena.global());
      } catch (IllegalArgumentException notThere) {
        // On to the next name.
      }
    }
    throw new IllegalStateException("Cannot load any of " + names + ". With no GPU, use -Pmock.");
  }

  private void call(String function, long... arguments) {
    MemoryLayout[] words = new MemoryLayout[arguments.length];
    Arrays.fill(words, JAVA_LONG);
    int error;
    try {
      error =
          (int)
              Linker.nativeLinker()
                  .downcallHandle(
                      library.findOrThrow(function), FunctionDescriptor.of(JAVA_INT, words))
                  .invokeWithArguments(Arrays.stream(arguments).boxed().toList());
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
    if (error != 0) {
      throw new IllegalStateException(function + " returned " + error);
    }
  }
}
