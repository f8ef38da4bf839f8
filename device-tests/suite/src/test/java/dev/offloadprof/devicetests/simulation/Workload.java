package dev.offloadprof.devicetests.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Kernels that take {@code (in, out, n)}, with a small launch of each. Most have more than 64
 * workgroups, so that both copies of a rewritten body run, and end in partial waves.
 */
enum Workload {
  BENCHMARK,
  GENERATED,
  AWKWARD;

  static final int WORDS = 1 << 18;

  record Launch(String kernel, int n, Shape shape) {}

  Path source() {
    return switch (this) {
      case BENCHMARK ->
          Toolchain.inProject(
              "device-tests/benchmarks/src/main/resources/dev/offloadprof/bench/kernels.cu");
      case GENERATED ->
          Path.of(
              Builds.of(
                  "generated.cu",
                  "",
                  file -> Files.writeString(file, new RandomKernels().source())));
      case AWKWARD -> Kernels.source("awkward.cu");
    };
  }

  List<Launch> launches() {
    Shape row = Shape.of(66, 70);
    Shape picture = new Shape(List.of(9, 8), List.of(7, 11));
    return switch (this) {
      case BENCHMARK ->
          List.of(
              new Launch("collatz", 4600, row),
              new Launch("saxpy", 4600, row),
              new Launch("mandel", 60, picture),
              new Launch("search", 4600, row),
              new Launch("matmul", 37, new Shape(List.of(3, 3), List.of(16, 16))),
              new Launch("stencil", 19, new Shape(List.of(3, 4, 7), List.of(7, 5, 3))),
              new Launch("reduce", 8400, Shape.of(66, 128)),
              new Launch("histogram", 300, row),
              new Launch("spmv", 3000, row),
              new Launch("raytrace", 45, picture),
              new Launch("nbody", 150, row),
              new Launch("sort", 4200, Shape.of(66, 64)));
      case GENERATED ->
          IntStream.range(0, RandomKernels.COUNT)
              .mapToObj(i -> new Launch(RandomKernels.name(i), 4600, row))
              .toList();
      case AWKWARD ->
          Arrays.stream(
                  ("recursion pointers exits jump_table labels two_entries early_returns shuffles"
                          + " many_branches never_traps polls math rounding shared_in_braces")
                      .split(" "))
              .map(kernel -> new Launch(kernel, 4620, row))
              .toList();
    };
  }

  /** The words are also floats from 1 to 2. */
  static int[] input() {
    return new Random(1).ints(WORDS).map(bits -> 0x3f800000 | bits >>> 9).toArray();
  }

  /** What {@link #run} prints if every kernel computes what a CPU does. */
  List<String> expectedOutput() {
    int[] in = input();
    RandomKernels generated = new RandomKernels();
    return launches().stream()
        .map(
            launch ->
                line(
                    launch,
                    this == BENCHMARK
                        ? new CpuKernels(in, launch).run()
                        : generated.run(in, launch)))
        .toList();
  }

  /** Prints a hash of each kernel's results, and returns the module. */
  long run(Session s, String image) throws IOException {
    Gpu gpu = s.gpu();
    Driver driver = Driver.of(s);
    long module = gpu.loadModule(Driver.contents(image).toArray(JAVA_BYTE));
    long in = driver.upload(input());
    for (Launch launch : launches()) {
      long out = driver.upload(new int[WORDS]);
      driver.launch(driver.function(module, launch.kernel), launch.shape, in, out, launch.n);
      System.out.println(line(launch, driver.readInts(out, WORDS)));
      gpu.free(out);
    }
    return module;
  }

  private static String line(Launch launch, int[] results) {
    return launch.kernel + " " + Arrays.hashCode(results);
  }
}
