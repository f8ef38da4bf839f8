package dev.offloadprof.fuzz;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads {@link HugeInput}s in a JVM with a small heap, and times them. */
final class Refusals {
  private static final String ACCEPTED = "accepted";
  private static final Duration PROMISED = Duration.ofSeconds(2);

  /**
   * @param cpuTime of the whole JVM, with its compilers and its collector
   */
  record Outcome(HugeInput input, Duration time, Duration cpuTime, String message) {
    boolean isAsExpected() {
      return input.isOverALimit() ? message.contains(input.refusal()) : message.equals(ACCEPTED);
    }
  }

  private Refusals() {}

  /** Prints a table, with a new JVM for each row, and says whether the promise was kept. */
  static boolean measure(Path folder) throws IOException {
    boolean kept = true;
    System.out.println("Time, s  CPU, s  Input                                    Outcome");
    for (HugeInput input : HugeInput.all()) {
      Outcome outcome = read(List.of(input), folder).getFirst();
      boolean isSlow = input.isOverALimit() && outcome.time.compareTo(PROMISED) > 0;
      kept &= outcome.isAsExpected() && !isSlow;
      System.out.printf(
          Locale.ROOT,
          "%7.2f %7.2f  %-40s %s%s%n",
          outcome.time.toMillis() / 1000.0,
          outcome.cpuTime.toMillis() / 1000.0,
          input.name(),
          !outcome.isAsExpected() ? "WRONG: " : isSlow ? "SLOW: " : "",
          outcome.message);
    }
    return kept;
  }

  /** Reads the inputs one after the other in one new JVM, which must not run out of heap. */
  static List<Outcome> read(List<HugeInput> inputs, Path folder) throws IOException {
    Command child =
        Command.of(Toolchain.java(), "-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
            .with("-cp", System.getProperty("java.class.path"), Child.class.getName())
            .in(folder);
    List<Path> files = new ArrayList<>();
    try {
      for (HugeInput input : inputs) {
        files.add(input.contents().get().write(folder.resolve("input" + files.size())));
        child.with(input.name(), files.getLast().getFileName());
      }
      List<Outcome> outcomes = new ArrayList<>();
      for (String line : child.succeed().out().lines().toList()) {
        String[] fields = line.split(" ", 3);
        outcomes.add(
            new Outcome(
                inputs.get(outcomes.size()),
                Duration.parse(fields[0]),
                Duration.parse(fields[1]),
                fields[2]));
      }
      return outcomes;
    } finally {
      for (Path file : files) {
        Files.delete(file);
      }
    }
  }

  /** Takes pairs of an input's name and its file, and prints a line for each. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      for (int i = 0; i < arguments.length; i += 2) {
        String name = arguments[i];
        Path file = Path.of(arguments[i + 1]);
        HugeInput input =
            HugeInput.all().stream()
                .filter(each -> each.name().equals(name))
                .findAny()
                .orElseThrow();
        Duration cpuBefore = cpuTime();
        long start = System.nanoTime();
        String message = Parsers.refusal(() -> input.reader().read(file)).orElse(ACCEPTED);
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        System.out.println(time + " " + cpuTime().minus(cpuBefore) + " " + message);
      }
    }

    private static Duration cpuTime() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }
}
