package dev.offloadprof.bench;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockControl;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;

/** How fast the mock runs a reduction of a million elements, as the first kernel of a process. */
final class MockBench implements Row {
  private static final int ELEMENTS = 1 << 20;
  private static final int WORKGROUP = 256;
  private static final int RUNS = 3;

  private record Build(String name, String architecture, String file, String instrument) {}

  private static final List<Build> BUILDS =
      List.of(
          new Build("nvcc", "sm_90", "nvcc.ptx", "off"),
          new Build("nvcc, `instrument=profile`", "sm_90", "nvcc.ptx", "profile"),
          new Build("nvcc `-G`, `instrument=coverage`", "sm_90", "debug.ptx", "coverage"),
          new Build("`compile --coverage`", "sm_90", "coverage-sm_90", "off"),
          new Build("`compile --plain`", "gfx1100", "plain-gfx1100", "off"),
          new Build("`compile --coverage`", "gfx1100", "coverage-gfx1100", "off"),
          new Build("`compile --coverage`", "gfx942", "coverage-gfx942", "off"));

  @Override
  public String name() {
    return "mock";
  }

  @Override
  public void prepare(Path folder) throws IOException {
    MockRuntimes mock = MockRuntimes.unpack(folder.resolve("mock"));
    Path source = BenchKernel.unpack("kernels.cu", folder);
    CudaToolkit.ptx(source, folder.resolve("nvcc.ptx"), "-arch=sm_90");
    CudaToolkit.ptx(source, folder.resolve("debug.ptx"), "-arch=sm_90", "-G");
    for (Build build : BUILDS) {
      if (!build.file().endsWith(".ptx")) {
        Mode mode = build.file().startsWith("plain") ? Mode.PLAIN : Mode.COVERAGE;
        CompileRequest request = CompileRequest.of(source, mode, build.architecture());
        HostCopy.compile(mock, request.withClangFlags("-nogpuinc"), folder.resolve(build.file()));
      }
    }
  }

  @Override
  public String run(Path folder) {
    Table table = new Table("Device", "Build", "Seconds", "Threads per second");
    for (Build build : BUILDS) {
      boolean isCuda = build.architecture().startsWith("sm_");
      String agent =
          Toolchain.inProject("dist/offloadprof.jar") + "=instrument=" + build.instrument();
      Command client =
          Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED", "-javaagent:" + agent)
              .with("-cp", System.getProperty("java.class.path"), MockBench.class.getName())
              .with(folder.resolve(build.file()))
              .env("LD_LIBRARY_PATH", folder.resolve("mock"))
              .env("MOCK_GPU_HIP_DEVICES", isCuda ? "none" : build.architecture())
              .in(folder);
      double seconds =
          Table.median(
              DoubleStream.generate(() -> Double.parseDouble(client.succeed().out()))
                  .limit(RUNS)
                  .toArray());
      table.add(
          build.architecture(),
          build.name(),
          Table.number(seconds),
          "%,d".formatted(Math.round(ELEMENTS / seconds / 1000) * 1000));
    }
    return table.toString();
  }

  /** Runs the image's reduction, checks the sums, and prints the seconds. */
  public static void main(String[] arguments) throws IOException {
    Gpu gpu = Gpu.open().orElseThrow();
    long module = gpu.loadModule(Files.readAllBytes(Path.of(arguments[0])));
    ByteBuffer values = ByteBuffer.allocate(ELEMENTS * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    float[] expected = new float[ELEMENTS / WORKGROUP];
    for (int i = 0; i < ELEMENTS; i++) {
      values.putFloat((float) (i % 1000));
      expected[i / WORKGROUP] += (float) (i % 1000);
    }
    long in = gpu.allocate(values.capacity());
    long out = gpu.allocate(values.capacity());
    MockControl.find().write(in, values.array());

    long start = System.nanoTime();
    gpu.launch(module, "reduce", ELEMENTS, in, out, ELEMENTS);
    gpu.synchronize();
    double seconds = (System.nanoTime() - start) / 1e9;

    byte[] sums = MockControl.find().read(out, expected.length * Float.BYTES);
    if (MemorySegment.ofArray(sums).mismatch(MemorySegment.ofArray(expected)) >= 0) {
      throw new AssertionError("the sums are wrong");
    }
    System.out.print(seconds);
  }
}
