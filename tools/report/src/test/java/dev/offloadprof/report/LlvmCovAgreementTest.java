package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our lcov output is llvm-cov 22's, byte for byte, and our totals are its totals. */
class LlvmCovAgreementTest {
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
    String expected = Workspace.llvmCov("lcov", work.indexed(profile), amdgcn);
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
    String expected = Workspace.llvmCov("lcov", indexed, objects);
    assertThat(expected).contains("DA:");
    ReportRequest request = ReportRequest.of(raw).withObjects(objects);
    assertThat(Workspace.render(ReportFormat.LCOV, request)).isEqualTo(expected);
    assertThat(Workspace.render(ReportFormat.LCOV, ReportRequest.of(indexed).withObjects(objects)))
        .isEqualTo(expected);

    String json = Workspace.llvmCov("text", indexed, objects);
    String totals = json.substring(json.lastIndexOf("\"totals\""));
    CoverageReport report = Workspace.load(request);
    Map.of(
            Metric.LINE, "lines",
            Metric.REGION, "regions",
            Metric.BRANCH, "branches",
            Metric.FUNCTION, "functions")
        .forEach(
            (metric, key) ->
                assertThat(report.total(metric)).as(key).isEqualTo(ratio(totals, key)));

    // llvm-cov's total leaves out decisions that lie wholly in a macro. control.c has one, with
    // three conditions, all covered.
    Ratio conditions = ratio(totals, "mcdc");
    int inMacro = conditions.total() > 0 && json.contains("control.c:macros") ? 3 : 0;
    assertThat(report.total(Metric.MCDC))
        .isEqualTo(new Ratio(conditions.covered() + inMacro, conditions.total() + inMacro));
  }

  private static Ratio ratio(String json, String key) {
    Matcher found =
        Pattern.compile('"' + key + "\":\\{\"count\":(\\d+),\"covered\":(\\d+)").matcher(json);
    assertThat(found.find()).isTrue();
    return new Ratio(Long.parseLong(found.group(2)), Long.parseLong(found.group(1)));
  }
}
