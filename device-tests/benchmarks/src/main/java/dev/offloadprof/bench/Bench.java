package dev.offloadprof.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code ./dev bench}: runs the rows and prints their tables. */
public final class Bench {
  private static final List<Row> ROWS =
      List.of(
          // One row a line.
          new KernelRow(),
          new InstrumentRow(),
          new TuneRow(),
          new OwnRow(),
          new AmdRow(),
          new BuildRow(),
          new LoadRow(),
          new FirstLaunchRow(),
          new RewriteRow(),
          new PgoRow(),
          new LaunchBench(),
          new DumpBench(),
          new ModulesBench(),
          new GpuDumpBench(),
          new MockBench(),
          new RegisterBench(),
          new MergeBench(),
          new ReportBench());

  private static final String USAGE =
      """
      Usage: ./dev bench [--prepare | --run] [--folder FOLDER] [ROW...]

        --prepare  only build the rows' inputs, for a machine that has no compiler
        --run      only measure, with the inputs that --prepare left in the folder
      Rows:\
      """;

  private Bench() {}

  public static void main(String[] arguments) throws Exception {
    List<String> names = new ArrayList<>(List.of(arguments));
    boolean run = !names.remove("--prepare");
    boolean prepare = !names.remove("--run");
    Path base = Path.of(System.getProperty("bench.folder", "bench"));
    int option = names.indexOf("--folder");
    if (option >= 0 && option + 1 < names.size()) {
      base = Path.of(names.remove(option + 1));
      names.remove(option);
    }
    List<String> known = ROWS.stream().map(Row::name).toList();
    if (!known.containsAll(names) || !(run || prepare)) {
      System.err.println(USAGE + " " + String.join(" ", known));
      System.exit(names.contains("--help") ? 0 : 2);
    }

    for (Row row : ROWS) {
      if (names.isEmpty() && run && row.needsGpu() && !Files.exists(Path.of("/dev/nvidiactl"))) {
        System.err.println("Leaving out " + row.name() + ": there is no NVIDIA GPU.");
      } else if (names.isEmpty() || names.contains(row.name())) {
        Path folder = Files.createDirectories(base.toAbsolutePath().resolve(row.name()));
        do {
          if (prepare) {
            row.prepare(folder);
          }
          if (run) {
            System.out.println(row.run(folder));
          }
        } while (prepare && run && row.wantsAnotherRound(folder));
      }
    }
  }
}
