package dev.offloadprof.devicetests.nvidia;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.OnNvidia;
import dev.offloadprof.devicetests.harness.Program;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rewritten kernels compute what they did before, and count as one atomic for each lane does. */
@OnNvidia
class BlockCountsTest {
  private static final Path BENCHMARK =
      Toolchain.inProject(
          "device-tests/benchmarks/src/main/resources/dev/offloadprof/bench/kernels.cu");
  private static final int WORDS = 1 << 20;

  @TempDir Path folder;

  private record Launch(String kernel, int n, Shape shape) {}

  /** Each has more than 64 workgroups, so that both copies of the body run, and partial waves. */
  private static List<Launch> launchesOf(String source) {
    if (source.equals("awkward")) {
      return Arrays.stream(
              ("recursion pointers exits jump_table labels two_entries early_returns shuffles"
                      + " many_branches never_traps polls math rounding shared_in_braces")
                  .split(" "))
          .map(kernel -> new Launch(kernel, 30_000, Shape.of(300, 100)))
          .toList();
    }
    Shape row = Shape.of(100, 100);
    Shape picture = new Shape(List.of(43, 34), List.of(7, 9));
    return List.of(
        new Launch("collatz", 9999, row),
        new Launch("saxpy", 9999, row),
        new Launch("mandel", 300, picture),
        new Launch("search", 9999, row),
        new Launch("matmul", 150, new Shape(List.of(10, 10), List.of(16, 16))),
        new Launch("stencil", 44, new Shape(List.of(7, 9, 15), List.of(7, 5, 3))),
        new Launch("reduce", 9999, Shape.of(157, 64)),
        new Launch("histogram", 9999, row),
        new Launch("spmv", 9999, row),
        new Launch("raytrace", 300, picture),
        new Launch("nbody", 9999, row),
        new Launch("sort", 9999, Shape.of(625, 16)));
  }

  @ParameterizedTest
  @CsvSource({
    "benchmark, sm_80",
    "benchmark, sm_75",
    "benchmark, sm_30",
    "benchmark, sm_20",
    "benchmark, clang",
    "awkward, sm_80",
    "awkward, sm_75",
    "awkward, debug"
  })
  void everyLineOfPtxRunsAsOftenAsTheReferenceSays(String source, String build) throws IOException {
    String ptx = ptxOf(source, build);
    PerLaneReference reference = new PerLaneReference(Files.readAllLines(Path.of(ptx)));
    String counting =
        Files.writeString(folder.resolve("reference.txt"), reference.instrumented()).toString();

    String plainResults = App.in(folder).run(s -> launchAll(s, ptx, source)).result().out();
    String results =
        App.in(folder)
            .agent("instrument=profile")
            .run(s -> launchAll(s, ptx, source))
            .result()
            .out();
    Program printingCounts =
        s -> {
          long module = launchAll(s, counting, source);
          System.out.println(
              Arrays.toString(Driver.of(s).readGlobal(module, PerLaneReference.COUNTS)));
        };
    String counts = App.in(folder).run(printingCounts).result().out().lines().toList().getLast();
    long[] expected =
        Arrays.stream(counts.replaceAll("[\\[\\]]", "").split(", "))
            .mapToLong(Long::parseLong)
            .toArray();

    assertThat(results.lines()).containsExactlyElementsOf(plainResults.lines().toList());
    ExecutionProfile profile = Reports.profile(folder);
    Map<String, Long> wanted = new LinkedHashMap<>();
    Map<String, Long> found = new LinkedHashMap<>();
    Map<String, Integer> starts = reference.functionStarts();
    for (ExecutionProfile.Function function : profile.functions()) {
      function
          .start()
          .file()
          .lines()
          .forEach(
              (line, work) -> {
                int index = starts.get(function.symbol()) + line - 1;
                if (reference.counts(index)) {
                  wanted.put(function.symbol() + ":" + line, expected[index]);
                  found.put(function.symbol() + ":" + line, work.instructions());
                }
              });
    }
    assertThat(found).containsAllEntriesOf(wanted);
    assertThat(found.values().stream().mapToLong(Long::longValue).sum())
        .as("all that ran is in the profile")
        .isPositive()
        .isEqualTo(Arrays.stream(expected).sum());
    for (Launch launch : launchesOf(source)) {
      assertThat(profile.functions())
          .filteredOn(function -> function.symbol().equals(launch.kernel))
          .extracting(ExecutionProfile.Function::launches)
          .containsExactly(2L);
    }
  }

  /** Without line information, so that the profile is by lines of PTX. */
  private static String ptxOf(String source, String build) {
    Path file = source.equals("awkward") ? Kernels.source("awkward.cu") : BENCHMARK;
    return switch (build) {
      case "clang" ->
          Kernels.build(CompileRequest.of(file, Mode.PLAIN, "sm_80").withClangFlags("-nogpuinc"));
      case "debug" -> edited(Nvcc.build(file, "-ptx", "-G"), "(?m)^\\s*\\.loc\\s.*", "");
      // But for cached loads these kernels need nothing newer, and today's nvcc has no such
      // targets.
      case "sm_30", "sm_20" ->
          edited(
              edited(Nvcc.build(file, "-ptx", "-arch=sm_75"), "\\.nc\\b", ""),
              "\\.version .*\\s+\\.target .*",
              ".version 5.0\n.target " + build);
      default -> Nvcc.build(file, "-ptx", "-arch=" + build);
    };
  }

  private static String edited(String ptx, String pattern, String replacement) {
    String name = Path.of(ptx).getParent().getFileName() + replacement;
    return Builds.of(
        "edited.ptx",
        name,
        output ->
            Files.writeString(
                output, Files.readString(Path.of(ptx)).replaceAll(pattern, replacement)));
  }

  /** Prints a hash of each kernel's results, and returns the module. */
  private static long launchAll(Session s, String ptx, String source) throws IOException {
    Driver driver = Driver.of(s);
    long module = driver.load(Loading.MODULE_FILE, ptx);
    // The words are also floats from 1 to 2.
    long in =
        driver.upload(new Random(1).ints(WORDS).map(bits -> 0x3f800000 | bits >>> 9).toArray());
    for (Launch launch : launchesOf(source)) {
      long out = s.gpu().allocate(4L * WORDS);
      long kernel = driver.function(module, launch.kernel);
      driver.launch(kernel, launch.shape, in, out, launch.n);
      driver.launch(kernel, new Shape(List.of(3), launch.shape.workgroup()), in, out, launch.n);
      System.out.println(
          launch.kernel + " " + Arrays.hashCode(driver.read(out, 4L * WORDS).toArray(JAVA_INT)));
    }
    return module;
  }
}
