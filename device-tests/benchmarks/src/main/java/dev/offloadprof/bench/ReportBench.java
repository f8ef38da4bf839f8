package dev.offloadprof.bench;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The lcov and HTML reports beside llvm-cov 22's, as whole processes on the same indexed profile.
 */
final class ReportBench implements Row {
  private static final List<Integer> SIZES = List.of(100_000, 1_000_000);
  private static final int RUNS = 5;
  private static final String PEER = "llvm-cov 22";

  private static final Pattern HTML_COUNT =
      Pattern.compile("<tr id=\"L(\\d+)\" class=\"[\\w ]+\">.*?<td>([\\d,]+)<");

  @Override
  public String name() {
    return "report";
  }

  @Override
  public void prepare(Path folder) throws IOException {
    for (int lines : SIZES) {
      Path project = Files.createDirectories(folder.resolve(Integer.toString(lines)));
      if (!Files.exists(project.resolve(CoveredProgram.PROFILE))) {
        CoveredProgram.build(project, lines);
      }
    }
  }

  @Override
  public String run(Path folder) throws IOException, InterruptedException {
    Path jar = Toolchain.inProject("dist/offloadprof.jar");

    Path launcher = install(jar, folder);
    Table table =
        new Table("Report", "Lines", "Command", "Time, s", "Ratio to llvm-cov", "Peak memory, MiB");
    for (String format : List.of("lcov", "html")) {
      for (int lines : SIZES) {
        Path project = folder.resolve(Integer.toString(lines));
        List<String> report =
            words(
                "report",
                "--format",
                format,
                "-o",
                "ours." + format,
                "--object",
                CoveredProgram.PROGRAM,
                CoveredProgram.PROFILE);
        Map<String, List<String>> commands = new LinkedHashMap<>();
        commands.put(PEER, llvmCov(format));
        commands.put("`bin/offloadprof`", concat(words(launcher), report));
        commands.put("`java -jar`", concat(words(Toolchain.java(), "-jar", jar), report));
        Map<String, ProcessCost> costs =
            measure(commands, project, format, lines == SIZES.getFirst() ? RUNS : 1);
        double peerSeconds = Objects.requireNonNull(costs.get(PEER)).seconds();
        costs.forEach(
            (name, cost) ->
                table.add(
                    format,
                    lines,
                    name,
                    Table.number(cost.seconds()),
                    Table.number(cost.seconds() / peerSeconds),
                    Table.number(cost.peakMebibytes())));
      }
    }
    return """
        ## Reports

        Whole processes on %d cores: the median of %d runs in turn, and one run at the larger size.

        %s\
        """
        .formatted(Runtime.getRuntime().availableProcessors(), RUNS, table);
  }

  /** Lays the launcher and the jar out as the release archive does. */
  private static Path install(Path jar, Path folder) throws IOException {
    Files.copy(
        jar,
        Files.createDirectories(folder.resolve("lib")).resolve("offloadprof.jar"),
        REPLACE_EXISTING);
    return Files.copy(
        Toolchain.inProject("tools/packaging/bin/offloadprof"),
        Files.createDirectories(folder.resolve("bin")).resolve("offloadprof"),
        REPLACE_EXISTING);
  }

  private static List<String> llvmCov(String format) {
    List<String> command = words(Toolchain.llvm22("llvm-cov"));
    command.addAll(
        format.equals("lcov")
            ? words("export", "-format=lcov")
            : words("show", "-format=html", "-show-branches=count", "-o", "theirs.html"));
    return concat(
        command, words("-instr-profile=" + CoveredProgram.PROFILE, CoveredProgram.PROGRAM));
  }

  /** The peer comes first, since its lcov is what the others must agree with. */
  private static Map<String, ProcessCost> measure(
      Map<String, List<String>> commands, Path project, String format, int runs)
      throws IOException, InterruptedException {
    Map<String, List<ProcessCost>> samples = new LinkedHashMap<>();
    // Run 0 is not timed: it fills the page cache and the launcher's.
    for (int run = runs > 1 ? 0 : 1; run <= runs; run++) {
      for (Map.Entry<String, List<String>> command : commands.entrySet()) {
        boolean isPeer = command.getKey().equals(PEER);
        Path output = project.resolve(isPeer && format.equals("lcov") ? "theirs.lcov" : "log");
        ProcessCost cost = costOf(command.getValue(), project, output);
        if (run > 0) {
          samples.computeIfAbsent(command.getKey(), _ -> new ArrayList<>()).add(cost);
        }
        if (!isPeer && run == runs) {
          check(project, format);
        }
      }
    }
    Map<String, ProcessCost> medians = new LinkedHashMap<>();
    samples.forEach((name, costs) -> medians.put(name, ProcessCost.median(costs)));
    return medians;
  }

  /** Both formats are held against llvm-cov's lcov. */
  private static void check(Path project, String format) throws IOException {
    Path expected = project.resolve("theirs.lcov");
    if (format.equals("lcov")) {
      if (!countsIn(expected).equals(countsIn(project.resolve("ours.lcov")))) {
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

  /** llvm-cov lists the branches of macros otherwise, and has other totals. */
  private static List<String> countsIn(Path lcov) throws IOException {
    return Files.readAllLines(lcov).stream()
        .filter(line -> line.matches("(SF|FNDA|DA):.*"))
        .toList();
  }

  private static ProcessCost costOf(List<String> command, Path project, Path output)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(project.toFile()).redirectOutput(output.toFile());
    builder.environment().put("OFFLOADPROF_JAVA", Toolchain.java().toString());
    builder.environment().put("XDG_CACHE_HOME", project.resolveSibling("cache").toString());
    return ProcessCost.of(builder::start);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<String> words(Object... words) {
    return new ArrayList<>(Stream.of(words).map(Object::toString).toList());
  }
}
