package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our lcov output and totals are llvm-cov 22's, but for what docs/llvm-differences.md lists. */
class LlvmCovAgreementTest {
  /**
   * The lines of the test programs that llvm-cov has wrong. CorrectedCountsTest has their kinds.
   */
  private static final Set<String> CORRECTED =
      Set.of(
          // Definitions of macros, whose arguments it adds up.
          "control.c:7",
          "control.c:8",
          "macros.h:2",
          "kernels.cu:8",
          "fragment.inc:3", // Past the end of the file.
          "shapes.h:8",
          "shapes.h:9"); // After an "if constexpr".

  private Workspace work;

  @BeforeEach
  void copyPrograms(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-O0",
        "-fcoverage-mcdc",
        "-fcoverage-compilation-dir=.",
        "-mllvm=-enable-single-byte-coverage",
        "-mllvm=-enable-name-compression=false"
      })
  void cProgram(String flag) throws IOException {
    Path program = work.host("control", flag, "control.c", "library.c");
    assertAgrees(
        List.of(work.run(program, "a.profraw"), work.run(program, "b.profraw", 3)), program);
  }

  @Test
  void plainCodeIsEqualByteForByte() throws IOException {
    Files.writeString(
        work.path("plain.c"),
        """
        static int steps(int n) {
          int count = 0;
          for (; n > 1 && count < 10; count++)
            n = n % 2 ? 3 * n + 1 : n / 2;
          switch (count) {
          case 0:
            return -1;
          default:
            return count;
          }
        }
        int unused(int x) { return x ? 1 : 2; }
        int main(void) { return steps(1) + steps(6) + steps(27) == 0; }
        """);
    Path program = work.host("plain", "plain.c");
    Path profile = work.run(program, "a.profraw");
    assertThat(Workspace.render(ReportFormat.LCOV, ReportRequest.of(profile).withObjects(program)))
        .isEqualTo(Workspace.llvmCov("lcov", work.indexed(profile), program));
  }

  @Test
  void cppProgram() throws IOException {
    Path program =
        work.host("templates", "-std=c++20", "-fcoverage-mcdc", "templates.cpp", "other_unit.cpp");
    assertAgrees(List.of(work.run(program, "a.profraw")), program);
  }

  @Test
  void theStandardLibrary() throws IOException {
    Files.writeString(
        work.path("words.cpp"),
        """
        #include <algorithm>
        #include <map>
        #include <vector>
        int main() {
          std::map<int, std::vector<int>> groups;
          for (int i = 0; i < 200; i++) groups[i * 7 % 5].push_back(i * 37 % 101);
          for (auto &group : groups) std::sort(group.second.begin(), group.second.end());
        }
        """);
    Path program = work.host("words", "-mllvm=-system-headers-coverage", "words.cpp");
    assertAgrees(List.of(work.run(program, "a.profraw")), program);
  }

  @Test
  void programWithSharedLibraryAndTwinOfItself() throws IOException {
    Path library = work.host("library.so", "-shared", "-fPIC", "library.c");
    Path program = work.host("control", "control.c", library);
    Path twin = Files.copy(program, work.path("twin"));
    assertAgrees(List.of(work.run(program, "a.profraw")), program, library, twin);
  }

  @Test
  void objectFilesBeforeLinking() throws IOException {
    Path control = work.host("control.o", "-c", "control.c");
    Path library = work.host("library.o", "-c", "library.c");
    Path program = work.host("control", control, library);
    assertAgrees(List.of(work.run(program, "a.profraw")), control, library);
  }

  /** The counts are those of the same threads on the CPU: the front end numbers counters alike. */
  @Test
  void kernels() throws IOException {
    Path onCpu = work.host("on-cpu", "-fcoverage-mcdc", "-DON_CPU", "-x", "c++", "kernels.cu");
    Path profile = work.run(onCpu, "cpu.profraw");
    Path clang23 = Toolchain.clang23();
    Path amdgcn = work.kernel(clang23, "kernels.cu", "23.hsaco", "gfx1100");
    assertAgrees(
        List.of(profile),
        work.kernel(Toolchain.llvm22("clang"), "kernels.cu", "22.hsaco", "gfx90a"));
    assertAgrees(List.of(profile), amdgcn);

    // llvm-cov reads neither of these, but they hold the same mapping.
    String expected =
        Workspace.render(ReportFormat.LCOV, ReportRequest.of(profile).withObjects(amdgcn));
    assertThat(expected).contains("FNDA:64,blur", "FNDA:0,neverLaunched", "BRDA:34,0,0,14");
    for (Path image :
        List.of(
            work.kernel(clang23, "kernels.cu", "23.ptx", "sm_90"),
            work.kernel(clang23, "kernels.cu", "23.hipfb", "gfx942", "gfx1100"))) {
      String lcov =
          Workspace.render(ReportFormat.LCOV, ReportRequest.of(profile).withObjects(image));
      assertThat(lcov.lines()).containsExactlyInAnyOrderElementsOf(expected.lines().toList());
    }
  }

  private void assertAgrees(List<Path> profiles, Path... objects) throws IOException {
    Path[] raw = profiles.toArray(Path[]::new);
    Path indexed = work.indexed(raw);
    ReportRequest request = ReportRequest.of(raw).withObjects(objects);
    String lcov = Workspace.render(ReportFormat.LCOV, request);
    assertThat(Workspace.render(ReportFormat.LCOV, ReportRequest.of(indexed).withObjects(objects)))
        .isEqualTo(lcov);
    CoverageReport report = Workspace.load(request);
    Map<String, Tracefile> expected = Tracefile.parse(Workspace.llvmCov("lcov", indexed, objects));
    assertThat(report.coverage().paths()).containsExactlyInAnyOrderElementsOf(expected.keySet());
    if (report.coverage().run().byteCoverage) {
      // llvm-cov 22 adds up the flags of a macro's uses, and 19 does not.
      for (Tracefile file : expected.values()) {
        file.lines().replaceAll((_, count) -> Math.min(profiles.size(), count));
      }
    }
    report.coverage().files().forEach(file -> assertAgrees(file, expected.get(file.path())));
    Tracefile.parse(lcov).values().forEach(file -> file.assertConsistent(work.folder()));

    String json = Workspace.llvmCov("text", indexed, objects);
    String totals = json.substring(json.lastIndexOf("\"totals\""));
    assertThat(report.total(Metric.REGION)).isEqualTo(ratio(totals, "regions"));
    assertThat(report.total(Metric.FUNCTION)).isEqualTo(ratio(totals, "functions"));

    // llvm-cov's total leaves out decisions that lie wholly in a macro. control.c has one, with
    // three conditions, all covered.
    Ratio conditions = ratio(totals, "mcdc");
    int inMacro = conditions.total() > 0 && json.contains("control.c:macros") ? 3 : 0;
    assertThat(report.total(Metric.MCDC))
        .isEqualTo(new Ratio(conditions.covered() + inMacro, conditions.total() + inMacro));
  }

  private static void assertAgrees(FileCoverage file, Tracefile expected) {
    assertThat(file.functions().stream().map(each -> Map.entry(each.lcovName(), each.count())))
        .containsExactlyElementsOf(expected.functionCounts().entrySet());

    String name = Path.of(file.path()).getFileName().toString();
    Map<Integer, Long> lines = new TreeMap<>();
    file.lines().forEach(line -> lines.put(line.number(), line.count()));
    Map<Integer, Long> expectedLines = new TreeMap<>(expected.lines());
    for (Map<Integer, Long> each : List.of(lines, expectedLines)) {
      each.keySet().removeIf(line -> CORRECTED.contains(name + ":" + line));
    }
    assertThat(lines).as(name).isEqualTo(expectedLines);

    // llvm-cov sums the branches of a macro, and those that start at one place.
    file.branches().stream()
        .collect(Collectors.groupingBy(Branch::line))
        .forEach(
            (line, branches) -> {
              if (branches.stream().allMatch(each -> each.region().macroUse() == null)
                  && branches.stream().map(each -> each.region().start()).distinct().count()
                      == branches.size()) {
                assertThat(
                        branches.stream()
                            .flatMap(each -> Stream.of(each.trueCount(), each.falseCount()))
                            .filter(count -> count > 0))
                    .as(name + ":" + line)
                    .containsExactlyElementsOf(
                        expected.sides().get(line).stream().filter(count -> count > 0).toList());
              }
            });
  }

  private static Ratio ratio(String json, String key) {
    Matcher found =
        Pattern.compile('"' + key + "\":\\{\"count\":(\\d+),\"covered\":(\\d+)").matcher(json);
    assertThat(found.find()).isTrue();
    return new Ratio(Long.parseLong(found.group(2)), Long.parseLong(found.group(1)));
  }
}
