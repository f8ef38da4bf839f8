package dev.offloadprof.bench;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * What the agent adds to a process's first launch, if the code is loaded only then. cudart does so:
 * it loads a library, asks for the kernel and launches it.
 */
final class FirstLaunchRow implements Row {
  private static final int JVMS = 5;
  private static final int THREADS = 100;

  @Override
  public String name() {
    return "first-launch";
  }

  @Override
  public boolean needsGpu() {
    return true;
  }

  @Override
  public void prepare(Path folder) throws IOException {
    Path source = BenchKernel.unpack("kernels.cu", folder);
    KernelCompiler.find()
        .compile(
            CompileRequest.of(source, Mode.COVERAGE, "sm_90").withClangFlags("-nogpuinc"),
            folder.resolve("kernels.fatbin"));
    Files.copy(
        Toolchain.inProject("dist/offloadprof.jar"),
        folder.resolve("agent.jar"),
        StandardCopyOption.REPLACE_EXISTING);
  }

  @Override
  public String run(Path folder) {
    List<String> agent =
        List.of(
            "-javaagent:" + folder.resolve("agent.jar") + "=file=" + folder.resolve("app.profraw"));
    double[][] millis = new double[2][JVMS];
    for (int jvm = 0; jvm < JVMS; jvm++) {
      for (int on = 0; on < 2; on++) {
        millis[on][jvm] =
            Double.parseDouble(
                Command.of(
                        Toolchain.java(),
                        "--enable-native-access=ALL-UNNAMED",
                        agent.subList(0, on))
                    .with("-cp", System.getProperty("java.class.path"), Application.class.getName())
                    .with(folder.resolve("kernels.fatbin"), on == 1)
                    .env("CUDA_MODULE_LOADING", "LAZY")
                    .succeed()
                    .out());
      }
    }
    double without = Table.median(millis[0]);
    double with = Table.median(millis[1]);
    return new Table("Without the agent, ms", "With it, ms", "More, ms")
        .add(Table.number(without), Table.number(with), Table.number(with - without))
        .toString();
  }

  /** Prints the milliseconds from the load to the end of the kernel. */
  static final class Application {
    private Application() {}

    static void main(String[] arguments) throws IOException {
      Gpu gpu = Gpu.cuda().orElseThrow();
      MemorySegment image =
          Arena.global().allocateFrom(JAVA_BYTE, Files.readAllBytes(Path.of(arguments[0])));
      long words = gpu.allocate(THREADS * (long) Integer.BYTES);
      long start = System.nanoTime();
      long library = gpu.api().get("cuLibraryLoadData", RESULT, image, 0, 0, 0, 0, 0, 0);
      gpu.launch(
          gpu.api().get("cuLibraryGetModule", RESULT, library), "fill", THREADS, words, THREADS);
      gpu.synchronize();
      double millis = (System.nanoTime() - start) / 1e6;
      if (Boolean.parseBoolean(arguments[1])
          && OffloadProfiler.register().snapshot().counts("fill").get(1) != THREADS) {
        throw new IllegalStateException("The agent's counts are wrong.");
      }
      System.out.print(millis);
    }
  }
}
