package dev.offloadprof.bench;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.MemorySegment.NULL;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.bindings.cuda.cuLaunchKernel_fn;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The cost of launching one instrumented kernel, in JVMs with the agent and without it. */
final class LaunchBench implements Row {
  private static final int JVMS = 5;
  private static final int BATCHES = 15;
  private static final int LAUNCHES = 10_000;

  @Override
  public String name() {
    return "launch";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    Path source = folder.resolve("empty.cu");
    Files.writeString(source, "extern \"C\" __global__ void empty() {}\n");
    KernelCompiler.find()
        .compile(
            CompileRequest.of(source, Mode.COVERAGE, "sm_90").withClangFlags("-nogpuinc"),
            folder.resolve("empty.ptx"));
    Files.copy(
        Toolchain.inProject("dist/offloadprof.jar"), folder.resolve("agent.jar"), REPLACE_EXISTING);
  }

  @Override
  public String run(Path folder) {
    List<String> agent = List.of("-javaagent:" + folder.resolve("agent.jar") + "=output=none");
    double[][] micros = new double[2][JVMS];
    for (int jvm = 0; jvm < JVMS; jvm++) {
      for (int on = 0; on < 2; on++) {
        String printed =
            Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED", agent.subList(0, on))
                .with("-cp", System.getProperty("java.class.path"), Application.class.getName())
                .with(folder.resolve("empty.ptx"), on == 1)
                .succeed()
                .out();
        micros[on][jvm] = Double.parseDouble(printed);
      }
    }
    Table table = new Table("Agent", "Microseconds a launch", "Fastest and slowest JVM");
    for (int on = 0; on < 2; on++) {
      Arrays.sort(micros[on]);
      table.add(
          on == 1 ? "On" : "Off",
          Table.number(Table.median(micros[on])),
          Table.number(micros[on][0]) + " to " + Table.number(micros[on][JVMS - 1]));
    }
    return table.toString();
  }

  /** Prints the median time of a launch. */
  static final class Application {
    private Application() {}

    static void main(String[] arguments) throws IOException {
      Gpu gpu = Gpu.cuda().orElseThrow();
      long module = gpu.loadModule(Files.readAllBytes(Path.of(arguments[0])));
      MemorySegment kernel =
          MemorySegment.ofAddress(gpu.api().get("cuModuleGetFunction", RESULT, module, "empty"));
      MemorySegment launch =
          SymbolLookup.libraryLookup("libcuda.so.1", Arena.global()).findOrThrow("cuLaunchKernel");
      double[] micros = new double[BATCHES];
      for (int batch = 0; batch < BATCHES; batch++) {
        long start = System.nanoTime();
        for (int i = 0; i < LAUNCHES; i++) {
          if (cuLaunchKernel_fn.invoke(launch, kernel, 1, 1, 1, 32, 1, 1, 0, NULL, NULL, NULL)
              != 0) {
            throw new IllegalStateException("A launch failed.");
          }
        }
        gpu.synchronize();
        micros[batch] = (System.nanoTime() - start) / 1e3 / LAUNCHES;
      }
      if (Boolean.parseBoolean(arguments[1])) {
        List<Long> counts = OffloadProfiler.register().snapshot().counts("empty");
        if (!counts.equals(List.of(32L * LAUNCHES * BATCHES))) {
          throw new IllegalStateException("The agent counted " + counts);
        }
      }
      System.out.print(Table.median(micros));
    }
  }
}
