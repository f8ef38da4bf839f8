package dev.offloadprof.bench.client;

import dev.offloadprof.DumpResult;
import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.Snapshot;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.examples.Gpu;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The JVM that {@code ModulesBench} measures. Arguments: a bare code object of the example, where
 * in it lie four bytes that are never loaded, the number of modules, and the threads that work.
 */
public final class ModulesClient {
  private ModulesClient() {}

  public static void main(String[] arguments) throws Exception {
    byte[] image = Files.readAllBytes(Path.of(arguments[0]));
    int modules = Integer.parseInt(arguments[2]);
    int n = Integer.parseInt(arguments[3]);
    OffloadProfiler profiler = OffloadProfiler.register();
    Gpu gpu = Gpu.hip().orElseThrow();
    long data = gpu.allocate(2L * n * Integer.BYTES);
    long heapBefore = liveHeap();

    for (int i = 0; i < modules; i++) {
      ByteBuffer.wrap(image).putInt(Integer.parseInt(arguments[1]), i);
      long module = gpu.loadModule(image);
      gpu.launch(module, "collatz", n, data, n);
      gpu.synchronize();
      gpu.unloadModule(module);
    }
    checkDump(profiler.dump(), modules);
    Thread.sleep(2000); // What was unloaded last is dealt with half a second later.
    checkDump(profiler.dump(), modules);
    System.out.println("kept " + (liveHeap() - heapBefore));

    long start = System.nanoTime();
    Snapshot snapshot = profiler.snapshot();
    System.out.println("snapshot-ms " + (System.nanoTime() - start) / 1e6);
    List<Long> counts = snapshot.counts("collatz");
    System.out.println("functions-ms " + (System.nanoTime() - start) / 1e6);
    if (!counts.equals(CpuCounts.collatz(n).stream().map(count -> count * modules).toList())) {
      throw new AssertionError("The snapshot has the counts " + counts);
    }
  }

  private static void checkDump(DumpResult result, int modules) {
    if (!result.problems().isEmpty() || result.files().size() != modules) {
      throw new AssertionError(result.files().size() + " files, and " + result.problems());
    }
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
