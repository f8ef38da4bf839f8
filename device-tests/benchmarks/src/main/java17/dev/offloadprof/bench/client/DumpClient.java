package dev.offloadprof.bench.client;

import com.sun.management.ThreadMXBean;
import dev.offloadprof.DumpResult;
import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.examples.NativeApi;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The JVM that {@code DumpBench} measures. Arguments: the library of dump-client.c, the image, and
 * the number of dumps; with none, there is no profiler either.
 */
public final class DumpClient {
  private DumpClient() {}

  public static void main(String[] arguments) throws IOException {
    int rounds = Integer.parseInt(arguments[2]);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    NativeApi client = NativeApi.load(List.of(arguments[0])).orElseThrow();
    if (rounds > 0) {
      OffloadProfiler.register();
    }
    long heapBefore = liveHeap();
    long module = client.get("load", NativeApi.RESULT, arguments[1]);
    client.tryCall("advance", module, 0);

    for (int round = 1; round <= rounds; round++) {
      client.tryCall("advance", module, round);
      long allocated = allocatedBy(threads);
      client.tryCall("start_clocks");
      DumpResult result = OffloadProfiler.register().dump();
      client.tryCall("print_clocks");
      System.out.println("allocated " + (allocatedBy(threads) - allocated));
      if (!result.problems().isEmpty() || result.inFlight()) {
        throw new AssertionError(result);
      }
    }
    System.out.println("kept " + (liveHeap() - heapBefore));
    Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .forEach(line -> System.out.println("resident-kib " + line.replaceAll("\\D", "")));
  }

  private static long allocatedBy(ThreadMXBean threads) {
    return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
