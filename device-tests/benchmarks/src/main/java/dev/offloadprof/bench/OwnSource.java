package dev.offloadprof.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A CUDA file of the user's, in the folder that {@code $OFFLOADPROF_BENCH_KERNELS} names. Comments
 * in it give the compilers' flags and the launches; docs/performance.md has their form.
 */
record OwnSource(Path file, List<String> flags, List<Launch> launches) {
  static final String VARIABLE = "OFFLOADPROF_BENCH_KERNELS";

  private static final Pattern LAUNCH =
      Pattern.compile("// launch: (\\S+) <<<(\\S+), (\\S+), (\\d+)>>>(.*)");

  /** {@code kernel} is a part of its symbol. */
  record Launch(
      String kernel,
      List<Integer> grid,
      List<Integer> workgroup,
      int sharedBytes,
      List<String> arguments) {
    long[] words(long in, long out) {
      return arguments.stream().mapToLong(argument -> word(argument, in, out)).toArray();
    }

    private static long word(String argument, long in, long out) {
      String[] parts = (argument + "+0").split("\\+", -1);
      return switch (parts[0]) {
        case "in" -> in + Float.BYTES * Long.parseLong(parts[1]);
        case "out" -> out + Float.BYTES * Long.parseLong(parts[1]);
        default ->
            argument.endsWith("f")
                ? Float.floatToIntBits(Float.parseFloat(argument))
                : Long.parseLong(argument);
      };
    }
  }

  /** None if the variable is not set. */
  static List<OwnSource> ofUser() throws IOException {
    String folder = System.getenv(VARIABLE);
    return folder == null ? List.of() : in(Path.of(folder));
  }

  static List<OwnSource> in(Path folder) throws IOException {
    List<OwnSource> sources = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".cu")).sorted().toList()) {
        sources.add(read(file));
      }
    }
    return sources;
  }

  private static OwnSource read(Path file) throws IOException {
    List<String> flags = new ArrayList<>();
    List<Launch> launches = new ArrayList<>();
    for (String line : Files.readAllLines(file)) {
      Matcher launch = LAUNCH.matcher(line);
      if (line.startsWith("// flags:")) {
        flags.addAll(wordsOf(line.substring("// flags:".length())));
      } else if (launch.matches()) {
        launches.add(
            new Launch(
                launch.group(1),
                axes(launch.group(2)),
                axes(launch.group(3)),
                Integer.parseInt(launch.group(4)),
                wordsOf(launch.group(5))));
      } else if (line.startsWith("// launch:")) {
        throw new IOException(
            file
                + ": write a launch as '// launch: KERNEL <<<64x2, 256, 0>>> in out 7 0.5f', not as "
                + line);
      }
    }
    return new OwnSource(file, flags, launches);
  }

  private static List<String> wordsOf(String text) {
    return Pattern.compile("\\S+").matcher(text).results().map(MatchResult::group).toList();
  }

  private static List<Integer> axes(String size) {
    return Stream.of((size + "x1x1").split("x", -1)).limit(3).map(Integer::valueOf).toList();
  }

  String name() {
    return String.valueOf(file.getFileName());
  }
}
