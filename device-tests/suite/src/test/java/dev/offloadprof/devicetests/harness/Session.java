package dev.offloadprof.devicetests.harness;

import static dev.offloadprof.examples.NativeApi.RESULT;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.examples.Gpu;
import dev.offloadprof.mock.MockControl;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The inside of a forked JVM. Nothing is started until the {@link Program} asks for it. */
public final class Session {
  private final Route route;
  private final boolean cuda;
  private final boolean underAgent;
  private Gpu gpu;

  private Session(Route route, boolean cuda, boolean underAgent) {
    this.route = route;
    this.cuda = cuda;
    this.underAgent = underAgent;
  }

  public static void main(String[] arguments) throws Exception {
    Program program;
    try (ObjectInputStream in =
        new ObjectInputStream(Files.newInputStream(Path.of(arguments[0])))) {
      program = (Program) in.readObject();
    }
    program.run(
        new Session(
            Route.valueOf(arguments[1]),
            Boolean.parseBoolean(arguments[2]),
            Boolean.parseBoolean(arguments[3])));
  }

  public OffloadProfiler profiler() {
    return OffloadProfiler.register();
  }

  /** The GPU, opened after the profiler has been started, unless that is the agent's job. */
  public synchronized Gpu gpu() {
    if (gpu == null) {
      if (!underAgent) {
        profiler();
      }
      gpu = (cuda ? Gpu.cuda() : Gpu.hip()).orElseThrow();
    }
    return gpu;
  }

  /** Opens this copy of HIP, in place of the one that the system would load. */
  public synchronized void useHip(String library) {
    gpu = Gpu.hip(List.of(library)).orElseThrow();
  }

  public MockControl mock() {
    return MockControl.find();
  }

  /** Loads an image on the current device, and registers it if the route says so. */
  public Loaded load(String image) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(image));
    long handle = gpu().loadModule(bytes);
    return new Loaded(
        gpu(), handle, route == Route.FOUND ? null : profiler().registerModule(handle, bytes));
  }

  /** Waits for something that another thread or process does. */
  public static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  /** A loaded module; {@code registration} is null unless it was registered by hand. */
  public record Loaded(Gpu gpu, long handle, ProfiledModule registration) implements AutoCloseable {

    /** Runs a kernel that takes an array and its length, and waits for it. */
    public Loaded run(String kernel, int n, long... more) {
      long data = start(kernel, n, more);
      gpu.synchronize();
      gpu.free(data);
      return this;
    }

    /** Starts such a kernel, and returns its array. */
    public long start(String kernel, int n, long... more) {
      long[] arguments = new long[2 + more.length];
      arguments[0] = gpu.allocate(2L * n * Integer.BYTES);
      arguments[1] = n;
      System.arraycopy(more, 0, arguments, 2, more.length);
      gpu.launch(handle, kernel, n, arguments);
      return arguments[0];
    }

    /** Where a global of a HIP module lies. */
    public long address(String symbol) {
      return gpu.api().get("hipModuleGetGlobal", RESULT, new byte[Long.BYTES], handle, symbol);
    }

    /** Unloads it, as an application should. */
    @Override
    public void close() {
      if (registration != null) {
        registration.close();
      }
      gpu.unloadModule(handle);
    }
  }
}
