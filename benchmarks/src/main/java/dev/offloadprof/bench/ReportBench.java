package dev.offloadprof.bench;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The lcov and HTML reports beside llvm-cov 22's, as whole processes on the same indexed profile.
 */
final class ReportBench implements Row {
  private static final List<Integer> SIZES = List.of(100_000, 1_000_000);
  private static final int LINES_PER_FILE = 1000;
  private static final int RUNS = 5;

  private static final String FUNCTION =
      """
      int f@(int n, const int *data) {
        int sum = 0;
        if (n < 0 || data == 0)
          return -1;
        for (int i = 0; i < n; i++) {
          int value = data[i] * # + sum;
          if (value % 3 == 0 && i > 1) {
            sum += MAX(value, #);
          } else {
            sum -= value / 2;
          }
          sum &= 0xffff;
        }
        switch (sum % 4) {
        case 0:
          return sum + 1;
        }
        return sum > 100 ? sum : -sum;
      }

      """;

  private static final Pattern HTML_COUNT =
      Pattern.compile("<tr id=\"L(\\d+)\" class=\"\\w+\">.*?<td>([\\d,]+)<");

  @Override
  public String name() {
    return "report";
  }

  @Override
  public void prepare(Path folder) throws IOException {
    for (int lines : SIZES) {
      Path project = Files.createDirectories(folder.resolve(Integer.toString(lines)));
      if (!Files.exists(project.resolve("run.profdata"))) {
        build(project, lines / LINES_PER_FILE);
      }
    }
  }

  private static void build(Path project, int fileCount) throws IOException {
    Files.writeString(project.resolve("max.h"), "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n");
    StringBuilder declarations = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    List<String> sources = new ArrayList<>(List.of("main.c"));
    int function = 0;
    for (int file = 0; file < fileCount; file++) {
      StringBuilder text = new StringBuilder("#include \"max.h\"\n");
      StringBuilder ownCalls = new StringBuilder();
      for (int i = 0; i < LINES_PER_FILE / FUNCTION.lines().count(); i++, function++) {
        text.append(FUNCTION.replace("@", "" + function).replace("#", "" + (function % 97 + 1)));
        // One function in ten never runs.
        ownCalls.append(i % 10 == 9 ? "" : "f%d(%d, data); ".formatted(function, function % 16));
      }
      text.append("void run%d(const int *data) { %s}\n".formatted(file, ownCalls));
      declarations.append("void run%d(const int *); ".formatted(file));
      calls.append("run%d(data); ".formatted(file));
      sources.add("unit" + file + ".c");
      Files.writeString(project.resolve(sources.getLast()), text);
    }
    Files.writeString(
        project.resolve("main.c"),
        declarations + "\nint main(void) { int data[16] = {3, 1, 4, 1, 5, 9}; " + calls + "}\n");
    Command.of(Toolchain.llvm22("clang"), "-fprofile-instr-generate", "-fcoverage-mapping")
        .with(sources, "-o", "program")
        .in(project)
        .succeed();
    Command.of(project.resolve("program"))
        .env("LLVM_PROFILE_FILE", "run.profraw")
        .in(project)
        .succeed();
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "run.profraw", "-o", "run.profdata")
        .in(project)
        .succeed();
  }

  @Override
  public String run(Path folder) throws IOException, InterruptedException {
    Path jar = Toolchain.inProject("dist/offloadprof.jar");
    if (!Files.exists(jar)) {
      throw new IllegalStateException(jar + " is missing. Run ./dev package first.");
    }
    Table table =
        new Table(
            "Report",
            "Lines",
            "offloadprof, s",
            "llvm-cov 22, s",
            "Ratio",
            "Peak memory, MiB",
            "llvm-cov's, MiB");
    for (String format : List.of("lcov", "html")) {
      for (int lines : SIZES) {
        Path project = folder.resolve(Integer.toString(lines));
        List<String> ours =
            words(
                Toolchain.java(),
                "-jar",
                jar,
                "report",
                "--format",
                format,
                "-o",
                "ours." + format,
                "--object",
                "program",
                "run.profdata");
        List<String> theirs = words(Toolchain.llvm22("llvm-cov"));
        theirs.addAll(
            format.equals("lcov")
                ? words("export", "-format=lcov")
                : words("show", "-format=html", "-show-branches=count", "-o", "theirs.html"));
        theirs.addAll(words("-instr-profile=run.profdata", "program"));
        compare(project, format, ours, theirs, table, lines);
      }
    }
    return table
        + "\nMedian of "
        + RUNS
        + " runs in turn, on "
        + Runtime.getRuntime().availableProcessors()
        + " cores.\n";
  }

  private static void compare(
      Path project, String format, List<String> ours, List<String> theirs, Table table, int lines)
      throws IOException, InterruptedException {
    Path ourLog = project.resolve("ours.log");
    Path theirOutput = project.resolve(format.equals("lcov") ? "theirs.lcov" : "theirs.log");
    // These runs also bring the files into the cache.
    long ourMemory = peakMebibytes(start(ours, ourLog));
    long theirMemory = peakMebibytes(start(theirs, theirOutput));
    double[] ourSeconds = new double[RUNS];
    double[] theirSeconds = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      ourSeconds[run] = seconds(ours, ourLog);
      theirSeconds[run] = seconds(theirs, theirOutput);
      check(project, format);
    }
    double our = Table.median(ourSeconds);
    double their = Table.median(theirSeconds);
    table.add(
        format,
        lines,
        Table.number(our),
        Table.number(their),
        Table.number(our / their),
        ourMemory,
        theirMemory);
  }

  /** Both formats are held against llvm-cov's lcov. */
  private static void check(Path project, String format) throws IOException {
    Path expected = project.resolve("theirs.lcov");
    if (format.equals("lcov")) {
      if (Files.mismatch(expected, project.resolve("ours.lcov")) >= 0) {
        throw new IllegalStateException("the lcov files in " + project + " differ");
      }
      return;
    }
    for (String file : Files.readString(expected).split("end_of_record\n", 0)) {
      String name =
          file.substring(file.lastIndexOf('/', file.indexOf('\n')) + 1, file.indexOf('\n'));
      Path page = project.resolve("ours.html/source-" + name + ".html");
      List<String> shown = new ArrayList<>();
      for (Matcher row = HTML_COUNT.matcher(Files.readString(page)); row.find(); ) {
        shown.add("DA:" + row.group(1) + "," + row.group(2).replace(",", ""));
      }
      if (!shown.equals(file.lines().filter(line -> line.startsWith("DA:")).toList())) {
        throw new IllegalStateException(page + " has other counts than " + expected);
      }
    }
  }

  private static Process start(List<String> command, Path output) throws IOException {
    return new ProcessBuilder(command)
        .directory(output.resolveSibling(".").toFile())
        .redirectOutput(output.toFile())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static double seconds(List<String> command, Path output)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    if (start(command, output).waitFor() != 0) {
      throw new IllegalStateException(command + " failed");
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static long peakMebibytes(Process process) throws InterruptedException {
    long kibibytes = 0;
    while (!process.waitFor(Duration.ofMillis(2))) {
      try {
        for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
          if (line.startsWith("VmHWM:")) {
            kibibytes = Long.parseLong(line.replaceAll("\\D", ""));
          }
        }
      } catch (IOException _) {
        break; // It has just ended.
      }
    }
    return kibibytes / 1024;
  }

  private static List<String> words(Object... words) {
    return new ArrayList<>(Stream.of(words).map(Object::toString).toList());
  }
}
