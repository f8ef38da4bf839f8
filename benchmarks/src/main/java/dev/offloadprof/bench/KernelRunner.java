package dev.offloadprof.bench;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.bench.BenchKernel.Launch;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Runs builds of kernels.cu on the first NVIDIA GPU, and times them with the GPU's own clock. */
final class KernelRunner implements AutoCloseable {
  private static final int TIMED_LAUNCHES = 9;
  private static final int WARM_UP_LAUNCHES = 500;
  private static final int CHECKED_WORDS = 1 << 17;

  private final Arena arena = Arena.ofConfined();
  private final SymbolLookup driver = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
  private final Map<String, MethodHandle> functions = new HashMap<>();
  private final long in;
  private final long out;
  private final long start;
  private final long end;

  /** Fills the input with a kernel of {@code plain}, often enough to raise the GPU's clock. */
  KernelRunner(Path plain) throws IOException {
    call("cuInit", 0);
    call("cuCtxSetCurrent", create("cuDevicePrimaryCtxRetain", 0));
    in = create("cuMemAlloc_v2", 4L * BenchKernel.WORDS);
    out = create("cuMemAlloc_v2", 4L * BenchKernel.WORDS);
    start = create("cuEventCreate", 0);
    end = create("cuEventCreate", 0);
    try (Build build = load(plain)) {
      for (int i = 0; i < WARM_UP_LAUNCHES; i++) {
        build.launch("fill", new Launch(BenchKernel.WORDS, 256), in);
      }
    }
  }

  String deviceName() {
    MemorySegment name = arena.allocate(256);
    call("cuDeviceGetName", name.address(), name.byteSize(), 0);
    return name.getString(0);
  }

  Build load(Path ptx) throws IOException {
    return new Build(
        create("cuModuleLoadData", arena.allocateFrom(Files.readString(ptx)).address()));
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

    double milliseconds(BenchKernel kernel) {
      return launch(kernel.name(), kernel.timed(), in, out);
    }

    double medianMilliseconds(BenchKernel kernel) {
      return Table.median(
          DoubleStream.generate(() -> milliseconds(kernel)).limit(TIMED_LAUNCHES).toArray());
    }

    /** Makes the ragged launch, and returns a hash of what it computed. */
    int resultOf(BenchKernel kernel) {
      call("cuMemsetD32_v2", out, 0, CHECKED_WORDS);
      launch(kernel.name(), kernel.ragged(), in, out);
      MemorySegment result = arena.allocate(JAVA_INT, CHECKED_WORDS);
      call("cuMemcpyDtoH_v2", result.address(), out, result.byteSize());
      return Arrays.hashCode(result.toArray(JAVA_INT));
    }

    private double launch(String name, Launch shape, long... buffers) {
      long kernel = create("cuModuleGetFunction", module, arena.allocateFrom(name).address());
      long[] pointers = new long[buffers.length + 1];
      Arrays.setAll(
          pointers,
          i ->
              arena.allocateFrom(JAVA_LONG, i < buffers.length ? buffers[i] : shape.n()).address());
      long arguments = arena.allocateFrom(JAVA_LONG, pointers).address();
      call("cuEventRecord", start, 0);
      call(
          "cuLaunchKernel",
          kernel,
          shape.workgroups(0),
          shape.workgroups(1),
          shape.workgroups(2),
          shape.threads(0),
          shape.threads(1),
          shape.threads(2),
          0,
          0,
          arguments,
          0);
      call("cuEventRecord", end, 0);
      call("cuEventSynchronize", end);
      MemorySegment elapsed = arena.allocate(JAVA_FLOAT);
      call("cuEventElapsedTime", elapsed.address(), start, end);
      return elapsed.get(JAVA_FLOAT, 0);
    }

    @Override
    public void close() {
      call("cuModuleUnload", module);
    }
  }

  /** Calls a function whose first parameter receives its result. */
  private long create(String name, long... arguments) {
    MemorySegment result = arena.allocate(JAVA_LONG);
    long[] all = new long[arguments.length + 1];
    Arrays.setAll(all, i -> i == 0 ? result.address() : arguments[i - 1]);
    call(name, all);
    return result.get(JAVA_LONG, 0);
  }

  /** Each integer or pointer argument takes one 64-bit slot in Linux's calling conventions. */
  private void call(String name, long... arguments) {
    MethodHandle function = functions.computeIfAbsent(name, _ -> bind(name, arguments.length));
    int status;
    try {
      status = (int) function.invokeExact(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + name, e);
    }
    if (status != 0) {
      throw new IllegalStateException(name + " returned " + status);
    }
  }

  private MethodHandle bind(String name, int arity) {
    MemoryLayout[] slots =
        Stream.generate(() -> JAVA_LONG).limit(arity).toArray(MemoryLayout[]::new);
    return Linker.nativeLinker()
        .downcallHandle(driver.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, slots))
        .asSpreader(long[].class, arity);
  }

  @Override
  public void close() {
    call("cuEventDestroy_v2", start);
    call("cuEventDestroy_v2", end);
    call("cuMemFree_v2", in);
    call("cuMemFree_v2", out);
    arena.close();
  }
}
