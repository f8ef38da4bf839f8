package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * {@code ./dev fuzz [SECONDS] [TARGET...]} runs Jazzer on one target after the other, and {@code
 * ./dev fuzz limits} times the refusal of oversized inputs.
 */
public final class Fuzz {
  private static final int DEFAULT_SECONDS = 300;

  private Fuzz() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path work = Files.createDirectories(Toolchain.inProject("device-tests/fuzz/target/fuzz"));
    if (List.of(arguments).equals(List.of("limits"))) {
      System.exit(Refusals.measure(work) ? 0 : 1);
    }
    int seconds = DEFAULT_SECONDS;
    List<FuzzTarget> targets = new ArrayList<>();
    List<String> names = Stream.of(FuzzTarget.values()).map(FuzzTarget::folderName).toList();
    for (String argument : arguments) {
      if (argument.matches("[1-9]\\d{0,6}")) {
        seconds = Integer.parseInt(argument);
      } else if (names.contains(argument)) {
        targets.add(FuzzTarget.named(argument));
      } else {
        System.err.println(
            "Usage: ./dev fuzz limits, or ./dev fuzz [SECONDS] [TARGET...], where a target is one of "
                + names);
        System.exit(2);
      }
    }

    Path seeds = Seeds.write(work.resolve("seeds"));
    boolean clean = true;
    for (FuzzTarget target : targets.isEmpty() ? List.of(FuzzTarget.values()) : targets) {
      clean &=
          run(
              target,
              seconds,
              seeds.resolve(target.folderName()),
              work.resolve(target.folderName()));
    }
    System.exit(clean ? 0 : 1);
  }

  private static boolean run(FuzzTarget target, int seconds, Path seeds, Path folder)
      throws IOException, InterruptedException {
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    Path log = folder.resolve("log");
    int exitCode =
        new ProcessBuilder(
                Toolchain.java().toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:+EnableDynamicAgentLoading",
                "-XX:-OmitStackTraceInFastThrow",
                "--enable-native-access=ALL-UNNAMED",
                "-Dfuzz.target=" + target.folderName(),
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--instrumentation_includes=dev.offloadprof.**",
                target.tracesComparisons() ? "--trace=cmp:cov" : "--trace=cov",
                "-max_total_time=" + seconds,
                "-timeout=10",
                corpus.toString(),
                seeds.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor();
    List<String> lines = Files.readAllLines(log, ISO_8859_1);
    String summary = lines.stream().filter(line -> line.startsWith("Done ")).findFirst().orElse("");
    System.out.println(
        target.folderName() + ": " + (exitCode == 0 ? "clean. " + summary : "FAILED, see " + log));
    return exitCode == 0;
  }
}
