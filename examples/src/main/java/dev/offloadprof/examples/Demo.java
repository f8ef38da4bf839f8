package dev.offloadprof.examples;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs a coverage build of kernels/kernels.cu under the profiler, and checks it against the CPU.
 */
public final class Demo {
  private static final int MOST_THREADS = 1 << 28;

  private Demo() {}

  public static void main(String[] arguments) throws IOException {
    int n =
        arguments.length == 2 && arguments[1].matches("\\d{1,9}")
            ? Integer.parseInt(arguments[1])
            : 0;
    if (n < 1 || n > MOST_THREADS) {
      System.err.println(
          "Give a code object and a number of threads from 1 to " + MOST_THREADS + ".");
      System.exit(2);
    }
    byte[] image = Files.readAllBytes(Path.of(arguments[0]));
    int width = (int) Math.ceil(Math.sqrt(n));

    OffloadProfiler profiler = OffloadProfiler.register();

    Gpu gpu =
        Gpu.open().orElseThrow(() -> new IllegalStateException("No GPU: " + profiler.status()));
    System.out.printf("Running %d threads on %s (%s)%n", n, gpu.deviceName(), gpu.architecture());
    long module = gpu.loadModule(image);
    // The profiler has found the module by now. Registering it as well is how to learn of problems.
    try (ProfiledModule profiled = profiler.registerModule(module, image)) {
      profiled.problem().ifPresent(System.out::println);
      long data = gpu.allocate(2L * n * Integer.BYTES);
      gpu.launch(module, "saxpy", n, data, n);
      gpu.launch(module, "collatz", n, data, n);
      gpu.launch(module, "mandel", n, data, n, width);
      gpu.launch(module, "search", n, data, n);
      gpu.synchronize();
      gpu.free(data);
    }
    gpu.unloadModule(module);

    Snapshot counts = profiler.snapshot();
    boolean exact = compare(counts, "saxpy", CpuCounts.saxpy(n));
    exact &= compare(counts, "collatz", CpuCounts.collatz(n));
    exact &= compare(counts, "mandel", CpuCounts.mandel(n, width));
    exact &= compare(counts, "search", CpuCounts.search(n));
    profiler.dump().files().forEach(file -> System.out.println("Profile: " + file));
    System.exit(exact ? 0 : 1);
  }

  private static boolean compare(Snapshot snapshot, String kernel, List<Long> onCpu) {
    List<Long> counts = snapshot.counts(kernel);
    boolean same = counts.equals(onCpu);
    System.out.printf(
        "  %-8s %s %s%n", kernel, counts, same ? "as on the CPU" : "but the CPU has " + onCpu);
    return same;
  }
}
