package dev.offloadprof.bench;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.bench.BenchKernel.Launch;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs builds of kernels.cu on the first NVIDIA GPU, and times them with the GPU's own clock. */
final class KernelRunner implements AutoCloseable {
  private static final int TIMED_LAUNCHES = 9;
  private static final int WARM_UP_LAUNCHES = 500;
  private static final int NUM_REGS = 4;
  private static final int CHECKED_WORDS = 1 << 17;

  private final Arena arena = Arena.ofConfined();
  private final Gpu gpu =
      Gpu.cuda().orElseThrow(() -> new IllegalStateException("This row needs an NVIDIA GPU."));
  private final NativeApi cuda = gpu.api();
  private final long in;
  private final long out;
  private final long start;
  private final long end;

  /** Fills the input with a kernel of {@code plain}, often enough to raise the GPU's clock. */
  KernelRunner(Path plain) throws IOException {
    in = gpu.allocate(4L * BenchKernel.WORDS);
    out = gpu.allocate(4L * BenchKernel.WORDS);
    start = cuda.get("cuEventCreate", RESULT, 0);
    end = cuda.get("cuEventCreate", RESULT, 0);
    try (Build build = load(plain)) {
      for (int i = 0; i < WARM_UP_LAUNCHES; i++) {
        build.launch("fill", new Launch(BenchKernel.WORDS, 256), in);
      }
    }
  }

  String deviceName() {
    return gpu.deviceName();
  }

  Build load(Path ptx) throws IOException {
    return new Build(gpu.loadModule(Files.readAllBytes(ptx)));
  }

  /** A loaded build. */
  final class Build implements AutoCloseable {
    private final long module;

    private Build(long module) {
      this.module = module;
    }

    ProfiledModule register(OffloadProfiler profiler, Path ptx) {
      ProfiledModule registration = profiler.registerModule(module, ptx);
      registration
          .problem()
          .ifPresent(
              problem -> {
                throw new IllegalStateException(problem);
              });
      return registration;
    }

    int registersOf(String kernel) {
      long function = cuda.get("cuModuleGetFunction", RESULT, module, kernel);
      return (int) cuda.get("cuFuncGetAttribute", RESULT, NUM_REGS, function);
    }

    double milliseconds(BenchKernel kernel) {
      return launch(kernel.name(), kernel.timed(), in, out);
    }

    double medianMilliseconds(BenchKernel kernel) {
      return Table.median(
          DoubleStream.generate(() -> milliseconds(kernel)).limit(TIMED_LAUNCHES).toArray());
    }

    /** Makes the ragged launch, and returns a hash of what it computed. */
    int resultOf(BenchKernel kernel) {
      cuda.call("cuMemsetD32_v2", out, 0, CHECKED_WORDS);
      launch(kernel.name(), kernel.ragged(), in, out);
      MemorySegment result = arena.allocate(JAVA_INT, CHECKED_WORDS);
      cuda.call("cuMemcpyDtoH_v2", result, out, result.byteSize());
      return Arrays.hashCode(result.toArray(JAVA_INT));
    }

    private double launch(String name, Launch shape, long... buffers) {
      return launch(
          name,
          IntStream.range(0, 3).map(shape::workgroups).boxed().toList(),
          IntStream.range(0, 3).map(shape::threads).boxed().toList(),
          0,
          LongStream.concat(Arrays.stream(buffers), LongStream.of(shape.n())).toArray());
    }

    double medianMilliseconds(String symbol, OwnSource.Launch launch) {
      long[] words = launch.words(in, out);
      return Table.median(
          DoubleStream.generate(
                  () ->
                      launch(
                          symbol, launch.grid(), launch.workgroup(), launch.sharedBytes(), words))
              .limit(TIMED_LAUNCHES)
              .toArray());
    }

    /** The driver takes as much of each word as the parameter has. */
    private double launch(
        String name, List<Integer> grid, List<Integer> workgroup, int sharedBytes, long[] words) {
      long kernel = cuda.get("cuModuleGetFunction", RESULT, module, name);
      long[] pointers =
          Arrays.stream(words).map(word -> arena.allocateFrom(JAVA_LONG, word).address()).toArray();
      long arguments = arena.allocateFrom(JAVA_LONG, pointers).address();
      cuda.call("cuEventRecord", start, 0);
      cuda.call(
          "cuLaunchKernel",
          kernel,
          grid.get(0),
          grid.get(1),
          grid.get(2),
          workgroup.get(0),
          workgroup.get(1),
          workgroup.get(2),
          sharedBytes,
          0,
          arguments,
          0);
      cuda.call("cuEventRecord", end, 0);
      cuda.call("cuEventSynchronize", end);
      MemorySegment elapsed = arena.allocate(JAVA_FLOAT);
      cuda.call("cuEventElapsedTime", elapsed, start, end);
      return elapsed.get(JAVA_FLOAT, 0);
    }

    @Override
    public void close() {
      gpu.unloadModule(module);
    }
  }

  @Override
  public void close() {
    cuda.call("cuEventDestroy_v2", start);
    cuda.call("cuEventDestroy_v2", end);
    gpu.free(in);
    gpu.free(out);
    arena.close();
  }
}
