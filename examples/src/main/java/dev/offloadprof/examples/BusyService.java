package dev.offloadprof.examples;

import dev.offloadprof.OffloadProfiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Dumps all the time while kernels run, and checks that the total is exact all the same. */
public final class BusyService {
  private static final int LAUNCHES = 900;

  private BusyService() {}

  /** Takes a coverage build of kernels/kernels.cu and a number of threads. */
  public static void main(String[] arguments) throws IOException {
    int n = Integer.parseInt(arguments[1]);
    OffloadProfiler profiler = OffloadProfiler.register();
    Gpu gpu = Gpu.open().orElseThrow();
    long module = gpu.loadModule(Files.readAllBytes(Path.of(arguments[0])));
    long data = gpu.allocate((long) n * Integer.BYTES);

    int inFlight = 0;
    for (int launch = 1; launch <= LAUNCHES; launch++) {
      gpu.launch(module, "collatz", n, data, n);
      if (launch % 30 == 0) {
        while (profiler.dump().inFlight()) {
          inFlight++;
        }
      }
    }
    gpu.synchronize();

    List<Long> counts = profiler.snapshot().counts("collatz");
    boolean exact =
        counts.equals(CpuCounts.collatz(n).stream().map(count -> count * LAUNCHES).toList());
    System.out.printf(
        "%d dumps under running kernels: %s %s%n",
        inFlight, counts, exact ? "as on the CPU" : "differs from the CPU");
    System.exit(exact ? 0 : 1);
  }
}
