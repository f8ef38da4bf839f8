package dev.offloadprof.bench;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.bindings.cuda.cuMemcpyDtoHAsync_v2_fn;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A warm dump of a module of many functions on a GPU, beside one copy for each of their arrays. */
final class GpuDumpBench implements Row {
  private static final int FUNCTIONS = 10_000;
  private static final int DUMPS = 31;
  private static final int THREADS = 256;

  /**
   * Every function whose number is a multiple of this is a kernel, and runs before each dump. The
   * rest are never called.
   */
  private static final int STRIDE = 97;

  private static final String MODULE = "module.ptx.gz";

  @Override
  public String name() {
    return "gpu-dump";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    StringBuilder source = new StringBuilder();
    for (int i = 0; i < FUNCTIONS; i++) {
      source.append(
          "extern \"C\" %s void k%d(int *out) { if (threadIdx.x < %d) *out = 1; }\n"
              .formatted(i % STRIDE == 0 ? "__global__" : "__device__", i, taken(i)));
    }
    Path file = Files.writeString(folder.resolve("module.cu"), source);
    Path ptx = folder.resolve("module.ptx");
    KernelCompiler.find()
        .compile(CompileRequest.of(file, Mode.COVERAGE, "sm_90").withClangFlags("-nogpuinc"), ptx);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(MODULE)))) {
      Files.copy(ptx, out);
    }
    Files.delete(ptx);
  }

  /** How many threads take the function's branch. */
  private static int taken(int function) {
    return function % THREADS;
  }

  /** In a JVM of its own, since a process has one profiler with one set of options. */
  @Override
  public String run(Path folder) {
    return Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED")
        .with("-Doffloadprof.file=" + folder.resolve("dump.profraw"))
        .with("-cp", System.getProperty("java.class.path"), Application.class.getName(), folder)
        .succeed()
        .out();
  }

  /** Prints the table. */
  static final class Application {
    private Application() {}

    static void main(String[] arguments) throws IOException {
      OffloadProfiler profiler = OffloadProfiler.register();
      Gpu gpu = Gpu.cuda().orElseThrow();
      byte[] image;
      try (InputStream in =
          new GZIPInputStream(Files.newInputStream(Path.of(arguments[0], MODULE)))) {
        image = in.readAllBytes();
      }
      long module = gpu.loadModule(image);
      long out = gpu.allocate(Integer.BYTES);
      double[] millis = new double[DUMPS];
      for (int dump = 0; dump < DUMPS; dump++) {
        for (int i = 0; i < FUNCTIONS; i += STRIDE) {
          gpu.launch(module, "k" + i, THREADS, out);
        }
        gpu.synchronize();
        long start = System.nanoTime();
        Path profile = profiler.dump().files().getFirst();
        millis[dump] = (System.nanoTime() - start) / 1e6;
        check(RawProfileReader.read(profile).getFirst(), dump + 1);
      }
      System.out.print(
          new Table("%,d functions on %s".formatted(FUNCTIONS, gpu.deviceName()), "ms")
              .add("`dump()`, with the file written", Table.number(Table.median(millis)))
              .add(
                  "A copy of each array of each function, with no file",
                  Table.number(copyEachArray(gpu, module, image))));
    }

    private static void check(RawProfile profile, long rounds) throws IOException {
      Map<Long, String> names = ProfileNames.decode(profile.names());
      long[] uniform = profile.uniform();
      long functions = profile.functions().stream().filter(each -> !each.holdsProbes()).count();
      if (uniform == null || functions != FUNCTIONS) {
        throw new IllegalStateException("The profile is not complete.");
      }
      int next = 0;
      for (RawFunction record : profile.functions()) {
        int first = next;
        next += record.counterCount();
        if (record.holdsProbes()) {
          continue;
        }
        String name = String.valueOf(names.get(record.nameRef()));
        int function = Integer.parseInt(name.substring(1));
        long launches = function % STRIDE == 0 ? rounds : 0;
        if (profile.counters()[first] != launches * THREADS
            || profile.counters()[first + 1] != launches * taken(function)
            || uniform[first + 1] != launches * (taken(function) & -32)) {
          throw new IllegalStateException("The counts of " + name + " are wrong.");
        }
      }
    }

    /** The median of three passes, with the addresses known. */
    private static double copyEachArray(Gpu gpu, long module, byte[] image) throws IOException {
      MemorySegment copy =
          SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())
              .findOrThrow("cuMemcpyDtoHAsync_v2");
      MemorySegment host = Arena.global().allocate(JAVA_LONG, 2);
      List<Long> addresses = new ArrayList<>();
      for (InstrumentedFunction function :
          Images.parse(image)
              .codeObjects()
              .getFirst()
              .instrumentation()
              .orElseThrow()
              .functions()) {
        for (Location array : Arrays.asList(function.counters(), function.uniform())) {
          if (array instanceof Location.Symbol(String name, long offset)) {
            addresses.add(
                gpu.api().get("cuModuleGetGlobal_v2", RESULT, host, module, name) + offset);
          }
        }
      }
      double[] millis = new double[3];
      for (int pass = 0; pass < millis.length; pass++) {
        long start = System.nanoTime();
        for (long address : addresses) {
          if (cuMemcpyDtoHAsync_v2_fn.invoke(
                  copy, host, address, host.byteSize(), MemorySegment.NULL)
              != 0) {
            throw new IllegalStateException("A copy failed.");
          }
        }
        gpu.synchronize();
        millis[pass] = (System.nanoTime() - start) / 1e6;
      }
      return Table.median(millis);
    }
  }
}
