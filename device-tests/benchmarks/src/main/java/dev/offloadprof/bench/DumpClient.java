package dev.offloadprof.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import com.sun.management.ThreadMXBean;
import dev.offloadprof.DumpResult;
import dev.offloadprof.OffloadProfiler;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The JVM that {@link DumpBench} measures. Arguments: the library of dump-client.c, the image, and
 * the number of dumps; with none, there is no profiler either.
 */
public final class DumpClient {
  private DumpClient() {}

  public static void main(String[] arguments) throws Throwable {
    int rounds = Integer.parseInt(arguments[2]);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    SymbolLookup client = SymbolLookup.libraryLookup(Path.of(arguments[0]), Arena.global());
    MethodHandle load = find(client, "load", FunctionDescriptor.of(ADDRESS, ADDRESS));
    MethodHandle advance = find(client, "advance", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT));
    MethodHandle startClocks = find(client, "start_clocks", FunctionDescriptor.ofVoid());
    MethodHandle printClocks = find(client, "print_clocks", FunctionDescriptor.ofVoid());
    if (rounds > 0) {
      OffloadProfiler.register();
    }
    long heapBefore = liveHeap();
    MemorySegment module = (MemorySegment) load.invoke(Arena.global().allocateFrom(arguments[1]));
    advance.invoke(module, 0);

    for (int round = 1; round <= rounds; round++) {
      advance.invoke(module, round);
      long allocated = threads.getTotalThreadAllocatedBytes();
      startClocks.invoke();
      DumpResult result = OffloadProfiler.register().dump();
      printClocks.invoke();
      System.out.println("allocated " + (threads.getTotalThreadAllocatedBytes() - allocated));
      if (!result.problems().isEmpty() || result.inFlight()) {
        throw new AssertionError(result);
      }
    }
    System.out.println("kept " + (liveHeap() - heapBefore));
    Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .forEach(line -> System.out.println("resident-kib " + line.replaceAll("\\D", "")));
  }

  private static MethodHandle find(SymbolLookup library, String name, FunctionDescriptor type) {
    return Linker.nativeLinker().downcallHandle(library.findOrThrow(name), type);
  }

  private static long liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
