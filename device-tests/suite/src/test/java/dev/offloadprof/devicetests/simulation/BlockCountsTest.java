package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Program;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rewritten kernels compute what they did before, and count as one atomic for each lane does. */
@AnyGpu
class BlockCountsTest {
  @TempDir Path folder;

  private App app() {
    return App.in(folder).on(TestGpu.cudaArchitecture());
  }

  /** The mock is slow, so it gets one build for each way of flushing. */
  static List<Arguments> builds() {
    List<String> builds =
        new ArrayList<>(
            List.of(
                "BENCHMARK sm_80",
                "BENCHMARK sm_75",
                "GENERATED sm_80",
                "GENERATED sm_20",
                "AWKWARD sm_80",
                "AWKWARD debug"));
    if (TestGpu.isNvidia()) {
      builds.addAll(
          List.of("BENCHMARK sm_30", "BENCHMARK sm_20", "BENCHMARK clang", "AWKWARD sm_75"));
    }
    return builds.stream().map(build -> Arguments.of((Object[]) build.split(" ", -1))).toList();
  }

  @ParameterizedTest
  @MethodSource("builds")
  void everyLineOfPtxRunsAsOftenAsTheReferenceSays(Workload workload, String build)
      throws IOException {
    String ptx = ptxOf(workload, build);
    PerLaneReference reference = new PerLaneReference(Files.readAllLines(Path.of(ptx)));
    String counting =
        Files.writeString(folder.resolve("reference.txt"), reference.instrumented()).toString();

    Outcome rewritten = app().agent("instrument=profile").run(s -> workload.run(s, ptx));
    Program printingCounts =
        s -> {
          long module = workload.run(s, counting);
          System.out.println(
              Arrays.toString(Driver.of(s).readGlobal(module, PerLaneReference.COUNTS)));
        };
    String counts = app().run(printingCounts).result().out().lines().toList().getLast();
    long[] expected =
        Arrays.stream(counts.replaceAll("[\\[\\]]", "").split(", "))
            .mapToLong(Long::parseLong)
            .toArray();

    assertThat(rewritten.result().out().lines())
        .containsExactlyElementsOf(
            workload == Workload.AWKWARD
                ? app().run(s -> workload.run(s, ptx)).result().out().lines().toList()
                : workload.expectedOutput());
    Map<String, Integer> starts = reference.functionStarts();
    long total = 0;
    for (Map.Entry<String, Work> line : workByLine(folder).entrySet()) {
      String[] place = line.getKey().split(":", -1);
      int index = starts.get(place[0]) + Integer.parseInt(place[1]) - 1;
      if (reference.counts(index)) {
        assertThat(line.getValue().instructions()).as(line.getKey()).isEqualTo(expected[index]);
        total += expected[index];
      }
    }
    assertThat(total)
        .as("all that ran is in the profile")
        .isPositive()
        .isEqualTo(Arrays.stream(expected).sum());
    List<ExecutionProfile.Function> functions = Reports.profile(folder).functions();
    for (Workload.Launch launch : workload.launches()) {
      assertThat(functions)
          .filteredOn(function -> function.symbol().equals(launch.kernel()))
          .extracting(ExecutionProfile.Function::launches)
          .containsExactly(1L);
    }
  }

  @Test
  void generatedKernelsHaveTheLineCoverageOfACpu() throws IOException {
    String ptx = Nvcc.build(Workload.GENERATED.source(), "-ptx", "-G");

    Outcome outcome = app().agent("instrument=coverage").run(s -> Workload.GENERATED.run(s, ptx));

    assertThat(outcome.result().out().lines())
        .containsExactlyElementsOf(Workload.GENERATED.expectedOutput());
    assertLinesOfGeneratedKernels(folder);
  }

  static void assertLinesOfGeneratedKernels(Path profiles) throws IOException {
    RandomKernels cpu = new RandomKernels();
    Workload.GENERATED.launches().forEach(launch -> cpu.run(Workload.input(), launch));

    assertThat(Reports.text(profiles, ReportFormat.LCOV).lines())
        .containsAll(
            cpu.runsByLine().entrySet().stream()
                .filter(line -> line.getValue() > 0)
                .map(line -> "DA:" + line.getKey() + "," + line.getValue())
                .toList());
  }

  /** By names such as {@code kernel:12}, for a line of the function's PTX. */
  static Map<String, Work> workByLine(Path profiles) throws IOException {
    Map<String, Work> all = new TreeMap<>();
    for (ExecutionProfile.Function function : Reports.profile(profiles).functions()) {
      function
          .start()
          .file()
          .lines()
          .forEach((line, work) -> all.put(function.symbol() + ":" + line, work));
    }
    return all;
  }

  /** Without line information, so that the profile is by lines of PTX. */
  static String ptxOf(Workload workload, String build) {
    Path file = workload.source();
    // The awkward kernels show that rewriting leaves alone what the assembler may fuse.
    String fusing = "-fmad=" + (workload == Workload.AWKWARD);
    return switch (build) {
      case "clang" ->
          Kernels.build(
              CompileRequest.of(file, Mode.PLAIN, "sm_80").withClangFlags("-ffp-contract=off"));
      case "debug" -> edited(Nvcc.build(file, "-ptx", "-G"), "(?m)^\\s*\\.loc\\s.*", "");
      // But for cached loads these kernels need nothing newer, and today's nvcc has no such
      // targets.
      case "sm_30", "sm_20" ->
          edited(
              edited(Nvcc.build(file, "-ptx", "-arch=sm_75", fusing), "\\.nc\\b", ""),
              "\\.version .*\\s+\\.target .*",
              ".version 5.0\n.target " + build);
      default -> Nvcc.build(file, "-ptx", "-arch=" + build, fusing);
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
}
