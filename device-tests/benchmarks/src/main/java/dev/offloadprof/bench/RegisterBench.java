package dev.offloadprof.bench;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;
import java.util.List;

/** What the profiler adds to a JVM's life on a machine with no GPU runtime. */
final class RegisterBench implements Row {
  private static final int RUNS = 41;

  @Override
  public String name() {
    return "register";
  }

  @Override
  public String run(Path folder) {
    Table table = new Table("Java", "JVM with no GPU runtime", "Whole process, ms", "More, ms");
    for (Bridge bridge : Bridge.values()) {
      measure(bridge, table);
    }
    return table.toString();
  }

  private static void measure(Bridge bridge, Table table) {
    Path jar = Toolchain.inProject("dist/offloadprof.jar");
    String own = Bridge.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    List<String> application = List.of("-cp", own + ":" + jar, Bridge.CLIENTS + "RegisterClient");
    List<String> names = List.of("Without the profiler", "`register()`", "`-javaagent`");
    List<Command> commands =
        List.of(
            Command.of(bridge.java(), application),
            Command.of(bridge.java(), application, "register"),
            Command.of(bridge.java(), "-javaagent:" + jar, application));
    double[][] millis = new double[commands.size()][RUNS];
    for (int run = 0; run < RUNS; run++) {
      for (int i = 0; i < commands.size(); i++) {
        long start = System.nanoTime();
        commands.get(i).succeed();
        millis[i][run] = (System.nanoTime() - start) / 1e6;
      }
    }

    for (int i = 0; i < commands.size(); i++) {
      double median = Table.median(millis[i]);
      String more = i == 0 ? "" : Table.number(median - Table.median(millis[0]));
      table.add(bridge, names.get(i), Table.number(median), more);
    }
  }
}
