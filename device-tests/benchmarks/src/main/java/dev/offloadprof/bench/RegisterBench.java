package dev.offloadprof.bench;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;
import java.util.List;

/** What the profiler adds to a JVM's life on a machine with no GPU runtime. */
final class RegisterBench implements Row {
  private static final int RUNS = 41;

  /** Calls {@code register()} if it has an argument. */
  static final class Application {
    private Application() {}

    static void main(String[] arguments) {
      if (arguments.length > 0 && OffloadProfiler.register().isActive()) {
        throw new IllegalStateException("This row needs a machine with no GPU runtime.");
      }
    }
  }

  @Override
  public String name() {
    return "register";
  }

  @Override
  public String run(Path folder) {
    Path jar = Toolchain.inProject("dist/offloadprof.jar");
    String own = Application.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    List<String> application = List.of("-cp", own + ":" + jar, Application.class.getName());
    List<String> names = List.of("Without the profiler", "`register()`", "`-javaagent`");
    List<Command> commands =
        List.of(
            Command.of(Toolchain.java(), application),
            Command.of(Toolchain.java(), application, "register"),
            Command.of(Toolchain.java(), "-javaagent:" + jar, application));
    double[][] millis = new double[commands.size()][RUNS];
    for (int run = 0; run < RUNS; run++) {
      for (int i = 0; i < commands.size(); i++) {
        long start = System.nanoTime();
        commands.get(i).succeed();
        millis[i][run] = (System.nanoTime() - start) / 1e6;
      }
    }
    Table table = new Table("JVM with no GPU runtime", "Whole process, ms", "More, ms");
    for (int i = 0; i < commands.size(); i++) {
      double median = Table.median(millis[i]);
      String more = i == 0 ? "" : Table.number(median - Table.median(millis[0]));
      table.add(names.get(i), Table.number(median), more);
    }
    return table.toString();
  }
}
