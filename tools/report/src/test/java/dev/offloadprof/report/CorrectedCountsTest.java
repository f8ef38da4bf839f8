package dev.offloadprof.report;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where clang's mapping or llvm-cov is wrong, the counts are still those of what really ran. */
class CorrectedCountsTest {
  /** What a line of a {@link RandomProgram} counted for itself. */
  private record Probed(long hits, long whenTrue, long whenFalse) {}

  private static final Probed NEVER = new Probed(0, 0, 0);

  private final Map<Integer, Probed> probed = new HashMap<>();
  private Workspace work;

  @BeforeEach
  void copyPrograms(@TempDir Path folder) throws IOException {
    work = Workspace.in(folder);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 22, 23})
  void randomProgramsHaveTheCountsThatTheyMakeThemselves(int release) throws IOException {
    List<String> source = RandomProgram.lines(release, 80);
    FileCoverage file = fileOf(run(release, source), "random.cpp");

    assertThat(file.unknownLines()).isEmpty();
    assertThat(assertProbes(source, file)).isGreaterThan(600);
  }

  @Test
  void withoutTheSourceTheLinesAfterAJumpAreUnknown() throws IOException {
    ReportRequest request =
        work.ran(
            "gone.cpp",
            """
            int sum;
            template <bool Skip> void add(int x) {
              if constexpr (Skip) {
                return;
              }
              sum += x;
              if (x > 1)
                sum++;
            }
            template <bool Twice> void scale() {
              if constexpr (Twice) {
                sum *= 2;
              }
              sum++;
            }
            int main() { add<true>(2); add<false>(2); add<false>(1); scale<true>(); scale<false>(); }
            """);
    assertThat(countsOf(fileOf(request, "gone.cpp"))).containsEntry(6, 2L).containsEntry(7, 2L);

    Files.delete(work.path("gone.cpp"));
    FileCoverage file = fileOf(request, "gone.cpp");
    assertThat(file.unknownLines()).contains(6, 7);
    assertThat(countsOf(file)).doesNotContainKeys(6, 7).containsEntry(14, 2L);
    assertThat(file.branches()).isEmpty();
  }

  @Test
  void aCallThatMayNotReturnLeavesLinesUnknownAndOutOfEveryTotal() throws IOException {
    ReportRequest request =
        work.ran(
            "trap.cpp",
            """
            int sum;
            void add(int x) {
              if (x > 0) {
                if constexpr (true) {
                  if (x == 1) return;
                }
                if (x < 100) sum++; else __builtin_trap();
              }
              sum++;
            }
            int main() { add(0); add(1); add(2); }
            """);
    CoverageReport report = Workspace.load(request);
    FileCoverage file = report.coverage().files().getFirst();

    assertThat(countsOf(file)).containsEntry(7, 1L).doesNotContainKey(9);
    assertThat(file.unknownLines()).containsExactly(9, 10);
    assertThat(report.total(Metric.LINE)).isEqualTo(new Ratio(8, 8));
    assertThat(report.coverage().caveats()).singleElement().asString().contains("trap.cpp:9");
    assertThat(Workspace.render(ReportFormat.LCOV, report)).doesNotContain("DA:9,");
  }

  @Test
  void eachConditionOfAMacroIsABranchWhereTheMacroIsUsed() throws IOException {
    FileCoverage file =
        fileOf(
            work.ran(
                "check.c",
                """
                #define CHECK(c) if (!(c)) return
                void f(int x) {
                  CHECK(x >= 10 && x < 1000);
                }
                int main(void) { for (int x = 0; x < 100; x++) f(x); }
                """),
            "check.c");

    assertThat(
            file.branches().stream()
                .map(b -> b.line() + ": " + b.trueCount() + " " + b.falseCount()))
        .containsExactly("3: 90 10", "3: 90 0", "5: 100 1");
    assertThat(countsOf(file)).containsEntry(1, 100L);
    assertThat(file.total(Metric.BRANCH)).isEqualTo(new Ratio(5, 6));
  }

  @Test
  void theLinesOfAMacroAndOfALambdaAddUpOverUnlikeCopies() throws IOException {
    FileCoverage file =
        fileOf(
            work.ran(
                "copies.cpp",
                """
                int sum;
                #define STEP(first)      \\
                  if constexpr (first) { \\
                    return;              \\
                  }                      \\
                  sum++
                template <int N> void f() {
                  auto add = [] {
                    sum += N;
                  };
                  if constexpr (N == 1) {
                    add();
                  }
                  add();
                  STEP(N == 0);
                }
                struct S { int a; S(int x) : a(x) {
                  if constexpr (true) if (x) return;
                  a++;
                } };
                int main() { f<0>(); f<1>(); f<1>(); f<2>(); S(0); S(1); S(2); }
                """),
            "copies.cpp");

    assertThat(countsOf(file))
        .containsAllEntriesOf(Map.of(4, 1L, 6, 3L, 9, 6L, 12, 2L, 14, 4L, 15, 4L, 19, 1L));
  }

  @Test
  void anInstantiationThatWasNeverCompiledAddsNoLines() throws IOException {
    FileCoverage file =
        fileOf(
            work.ran(
                "unused.cpp",
                """
                template <class T> T same(T x) {
                  // Only for numbers.
                  if constexpr (sizeof(T) > 8)
                    return 0;
                  return x;
                }
                inline char unused() { return same('a'); }
                int main() { return same(0); }
                """),
            "unused.cpp");

    assertThat(file.functions()).hasSize(4);
    assertThat(countsOf(file)).isEqualTo(Map.of(1, 1L, 5, 1L, 6, 1L, 7, 0L, 8, 1L));
  }

  private ReportRequest run(int release, List<String> source) throws IOException {
    Files.write(work.path("random.cpp"), source);
    Path clang =
        release == 23
            ? Toolchain.clang23()
            : release == 22 ? Toolchain.llvm22("clang") : Toolchain.llvm(release, "clang");
    Command.of(clang, "-w", "-std=c++17", "-fno-exceptions", "-fprofile-instr-generate")
        .with("-fcoverage-mapping", "-c", "random.cpp")
        .in(work.folder())
        .succeed();
    // Releases 19 to 22 write the same profiles, and only the newer ones come with their runtime.
    Command.of(release == 23 ? clang : Toolchain.llvm22("clang"), "-fprofile-instr-generate")
        .with("random.o", "-o", "random")
        .in(work.folder())
        .succeed();
    Path profile = work.path("random.profraw");
    String printed =
        Command.of(work.path("random")).env("LLVM_PROFILE_FILE", profile).succeed().out();
    for (String line : printed.lines().toList()) {
      long[] numbers = Arrays.stream(line.split(" ")).mapToLong(Long::parseLong).toArray();
      probed.put((int) numbers[0], new Probed(numbers[1], numbers[2], numbers[3]));
    }
    return ReportRequest.of(profile).withObjects(work.path("random"));
  }

  /** Returns how many it has compared. A line that no instantiation holds has no count. */
  private int assertProbes(List<String> source, FileCoverage file) {
    Map<Integer, Long> counts = countsOf(file);
    Map<Integer, Probed> sides = new HashMap<>();
    file.branches()
        .forEach(b -> sides.putIfAbsent(b.line(), new Probed(0, b.trueCount(), b.falseCount())));
    int compared = 0;
    for (int line = 1; line <= source.size(); line++) {
      String text = source.get(line - 1);
      Probed expected = probed.getOrDefault(line, NEVER);
      long count = counts.getOrDefault(line, 0L);
      if (text.isEmpty() || text.startsWith("#if")) {
        assertThat(counts).doesNotContainKey(line);
      } else if (text.matches("(?i).*\\bhit\\b.*")) {
        assertThat(count).as("%d: %s", line, text).isEqualTo(expected.hits);
        compared++;
      } else if (text.matches("(?i).*\\btest\\b.*")) {
        assertThat(sides.getOrDefault(line, NEVER)).as("%d: %s", line, text).isEqualTo(expected);
        // These two start in the block around them, whose count may be higher.
        if (!text.startsWith("else") && !text.endsWith("while (test(__LINE__));")) {
          assertThat(count)
              .as("%d: %s", line, text)
              .isEqualTo(expected.whenTrue + expected.whenFalse);
        }
        compared++;
      }
    }
    return compared;
  }

  private static FileCoverage fileOf(ReportRequest request, String name) throws IOException {
    return Workspace.load(request).coverage().files().stream()
        .filter(file -> file.path().endsWith(name))
        .findFirst()
        .orElseThrow();
  }

  private static Map<Integer, Long> countsOf(FileCoverage file) {
    return file.lines().stream().collect(toMap(LineCoverage::number, LineCoverage::count));
  }
}
