package dev.offloadprof.examples;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.OffloadProfiler;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Goes wrong on an NVIDIA GPU as applications do, and then exits. It prints the counts of collatz
 * that its profile must hold all the same.
 */
public final class Mishaps {
  private static final int THREADS = 10_000;

  private Mishaps() {}

  /** Takes a coverage build of kernels/kernels.cu and the mishap's name. */
  public static void main(String[] arguments) throws IOException {
    OffloadProfiler profiler = OffloadProfiler.register();
    Gpu gpu = Gpu.cuda().orElseThrow();
    long context = gpu.api().get("cuCtxCreate_v2", RESULT, 0, 0);
    byte[] image = Files.readAllBytes(Path.of(arguments[0]));
    long module = gpu.loadModule(image);
    profiler.registerModule(module, image); // and never closes it
    gpu.launch(module, "collatz", THREADS, gpu.allocate(THREADS * 4L), THREADS);
    gpu.synchronize();
    CpuCounts.collatz(THREADS).forEach(System.out::println);

    switch (arguments[1]) {
      case "destroyed-context" -> {
        profiler.dump();
        gpu.api().call("cuCtxDestroy_v2", context);
        overwriteFreedMemory();
      }
      case "faulting-kernel" -> {
        profiler.dump();
        gpu.launch(module, "saxpy", THREADS, 0, THREADS);
        int _ = gpu.api().tryCall("cuCtxSynchronize");
      }
      case "busy-at-exit" -> {
        int pixels = 1 << 30;
        long picture = gpu.allocate(pixels * 4L);
        for (int launch = 0; launch < 900; launch++) {
          gpu.launch(module, "mandel", pixels, picture, pixels, 1 << 15);
        }
      }
      case "full-memory" -> takeAllMemory(gpu);
      default -> throw new IllegalArgumentException("No such mishap: " + arguments[1]);
    }
  }

  private static void overwriteFreedMemory() {
    for (long size = 16; size < 200_000; size += size / 8) {
      for (int copy = 0; copy < 8; copy++) {
        Arena.global().allocate(size).fill((byte) 0x41);
      }
    }
  }

  private static void takeAllMemory(Gpu gpu) {
    MemorySegment address = Arena.global().allocate(JAVA_LONG);
    for (long size = 1L << 34; size > 0; ) {
      if (gpu.api().tryCall("cuMemAlloc_v2", address, size) != 0) {
        size /= 2;
      }
    }
  }
}
