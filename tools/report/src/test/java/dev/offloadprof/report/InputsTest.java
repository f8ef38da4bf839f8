package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How profiles find their code objects and sources, and what is said when they do not. */
class InputsTest {
  private static Workspace work;
  private static Path built;
  private static Path builtElsewhere;

  @TempDir private Path folder;
  private Path kernel;
  private final List<String> warnings = new ArrayList<>();

  @BeforeAll
  static void build(@TempDir Path sources) throws IOException {
    work = Workspace.in(sources);
    Files.copy(work.path("collatz.cu"), work.path("twin.cu"));
    built = CollatzRun.build(work);
    builtElsewhere = work.kernel(Toolchain.clang23(), "twin.cu", "twin.hsaco", "gfx1100");
  }

  @BeforeEach
  void saveCodeObject() throws IOException {
    kernel = Files.copy(built, folder.resolve("a.hsaco"));
  }

  private List<String> lcov(ReportRequest request) throws IOException {
    return Workspace.render(ReportFormat.LCOV, request).lines().toList();
  }

  private static void assertRefused(ReportRequest request, Object... parts) {
    assertThatThrownBy(() -> Workspace.load(request))
        .isInstanceOf(ReportException.class)
        .hasMessageContainingAll(Arrays.stream(parts).map(Object::toString).toArray(String[]::new));
  }

  @Test
  void copiesOfOneCodeObjectAddUpAndNamesakesStayApart() throws IOException {
    new CollatzRun(32, 32).write(kernel, "a.profraw");
    new CollatzRun(64, 64).write(Files.copy(built, folder.resolve("b.hsaco")), "b.profraw");
    new CollatzRun(256, 256)
        .write(Files.copy(builtElsewhere, folder.resolve("c.hsaco")), "c.profraw");
    assertThat(lcov(ReportRequest.of(folder)).stream().filter(line -> line.matches("(SF|FNDA):.*")))
        .containsExactly(
            "SF:" + work.path("collatz.cu"), "FNDA:96,collatz",
            "SF:" + work.path("twin.cu"), "FNDA:256,collatz");
  }

  @Test
  void namedObjectsCountOnceOrAsNeverRun() throws IOException {
    new CollatzRun(32, 32).write(kernel, "a.profraw");
    assertThat(lcov(ReportRequest.of(folder).withObjects(built, builtElsewhere)))
        .containsSubsequence("FNDA:32,collatz", "SF:" + work.path("twin.cu"), "FNDA:0,collatz");
  }

  @Test
  void withoutSideFilesTheFolderIsSearched() throws IOException {
    Path profile = new CollatzRun(32, 32).write(kernel, "a.profraw");
    Files.delete(ProfileInfo.pathFor(profile));
    new CollatzRun(64, 64).write(kernel, "b.profraw");
    assertThat(lcov(ReportRequest.of(folder))).contains("FNDA:96,collatz");
    assertThat(lcov(ReportRequest.of(profile).withObjects(built))).contains("FNDA:32,collatz");
    assertRefused(ReportRequest.of(profile), profile, "--object");
  }

  @Test
  void withoutWaveCountsPartialWavesAreRanked() throws IOException {
    CollatzRun run = new CollatzRun(64, 64);
    run.wavesCounted = false;
    String text =
        Workspace.render(ReportFormat.TEXT, ReportRequest.of(run.write(kernel, "a.profraw")));
    assertThat(text).contains("Work in partial waves", "guessed").doesNotContain("Idle work");
    assertThat(text).containsPattern("collatz.cu:19 +256 +64 +0% +not measured +collatz");
  }

  @Test
  void aDamagedMapOfWavesIsRefusedByName() throws IOException {
    CollatzRun.edit(kernel, "offloadprof-waves 9 ", "offloadprof-waves 1 ");
    CollatzRun.edit(kernel, ",1 ", ",? ");
    assertRefused(
        ReportRequest.of(new CollatzRun(64, 64).write(kernel, "a.profraw")),
        kernel,
        "map of waves");
  }

  @Test
  void wavesOfOneRunDoNotDescribeTwo() throws IOException {
    new CollatzRun(64, 64).write(kernel, "gpu.profraw");
    CollatzRun mock = new CollatzRun(64, 64);
    mock.measured = false;
    mock.write(kernel, "mock.profraw");
    assertThat(Workspace.render(ReportFormat.TEXT, ReportRequest.of(folder)))
        .contains("Divergence: not measured");
  }

  @Test
  void countsInFlightStopAtZeroAndSamplingIsSaid() throws IOException {
    CollatzRun run = new CollatzRun(32, 32);
    run.counts[CollatzRun.ODD] = run.counts[CollatzRun.LOOP] + 5;
    run.inFlight = true;
    run.samplingBits = OptionalInt.of(2);
    ReportRequest request = ReportRequest.of(run.write(kernel, "a.profraw"));
    assertThat(lcov(request)).contains("DA:11,0", "BRDA:8,0,1,0");
    CoverageReport.load(request, warnings::add);
    assertThat(String.join(" ", warnings)).contains("1 workgroup in 4", "in flight");
  }

  @Test
  void theCodeObjectKnowsItsSamplingWithoutASideFile() throws IOException {
    KernelCompiler.using(Toolchain.clang23())
        .compile(
            CompileRequest.of(work.path("collatz.cu"), Mode.COVERAGE, "gfx1100")
                .withSamplingBits(3),
            kernel);
    Files.delete(ProfileInfo.pathFor(new CollatzRun(32, 32).write(kernel, "a.profraw")));
    assertThat(Workspace.render(ReportFormat.COBERTURA, ReportRequest.of(folder)))
        .contains("<!-- Counts are sampled: only 1 workgroup in 8");
  }

  /** llvm-cov 22 cannot judge this: clang 23 is the first to map a decision inside another. */
  @Test
  void nestedDecisionsKeepTheirOwnConditions() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("nested.c"),
            """
            static int same(int x) { return x; }
            static int f(int a, int b, int c) { return same(a || b) && c; }
            int main(void) { return f(0, 0, 1) + f(1, 0, 1) + f(1, 0, 0) - 1; }
            """);
    Path program = folder.resolve("nested");
    Command.of(Toolchain.clang23(), "-fprofile-instr-generate", "-fcoverage-mapping")
        .with("-fcoverage-mcdc", source, "-o", program)
        .succeed();
    ReportRequest request =
        ReportRequest.of(work.run(program, "nested.profraw")).withObjects(program);
    // All but b, which was never true.
    assertThat(Workspace.load(request).total(Metric.MCDC)).isEqualTo(new Ratio(3, 4));
  }

  @Test
  void countsKeepAllTheirBits() throws IOException {
    CollatzRun run = new CollatzRun(32, 32);
    run.counts[CollatzRun.LOOP] = 3L << 32;
    run.counts[CollatzRun.ODD] = 1L << 32;
    assertThat(lcov(ReportRequest.of(run.write(kernel, "a.profraw"))))
        .contains("BRDA:8,0,0,4294967296", "BRDA:8,0,1,8589934592");
  }

  @Test
  void sourcesCanMoveAndBeLeftOut() throws IOException {
    new CollatzRun(32, 32).write(kernel, "a.profraw");
    Path moved = Files.copy(work.path("collatz.cu"), folder.resolve("collatz.cu"));
    assertThat(lcov(request(folder.toString(), "twin")))
        .startsWith("SF:" + moved)
        .containsOnlyOnce("end_of_record");
    assertThat(lcov(request(work.folder() + "=/new", "twin"))).startsWith("SF:/new/collatz.cu");
    // A rule matches whole names of folders.
    assertThat(lcov(request(work.path("coll") + "=/new", "twin")))
        .startsWith("SF:" + work.path("collatz.cu"));
    assertRefused(request("/no/such/folder", "twin"), "/no/such/folder", "FROM=TO");
    assertRefused(request(folder.toString(), "\\.cu$"), "leaves out every source file");
  }

  private ReportRequest request(String sourceRoot, String exclude) {
    return new ReportRequest(
        List.of(folder),
        List.of(builtElsewhere),
        List.of(sourceRoot),
        List.of(Pattern.compile(exclude)),
        false);
  }

  @Test
  void damagedAndForeignFilesAreNamed() throws IOException {
    Path profile = new CollatzRun(32, 32).write(kernel, "a.profraw");
    Path text = Files.writeString(folder.resolve("notes.txt"), "\1 no code, no counts");
    assertRefused(ReportRequest.of(text), text);
    assertRefused(ReportRequest.of(profile).withObjects(text), text);
    assertRefused(ReportRequest.of(profile).withObjects(folder), folder, "is a folder");
    assertRefused(
        ReportRequest.of(profile).withObjects(folder.resolve("gone")), "gone: no such file");
    Files.write(kernel, Arrays.copyOf(Files.readAllBytes(built), 1000));
    assertRefused(ReportRequest.of(profile), kernel);
    Files.delete(kernel);
    assertRefused(ReportRequest.of(profile), profile, kernel + " is missing", "--object");
    Files.write(profile, Arrays.copyOf(Files.readAllBytes(profile), 200));
    assertRefused(ReportRequest.of(profile).withObjects(built), profile);
  }

  @Test
  void aProfileOfAnotherBuildIsRefused() throws IOException {
    Path source =
        Files.writeString(folder.resolve("main.c"), "int main(int n) { return n > 5 ? 1 : 0; }");
    Path profile = work.run(work.host("old", source), "old.profraw");
    Files.writeString(source, "int main(int n) { while (n) n--; return n; }");
    Path rebuilt = work.host("new", source);
    assertRefused(
        ReportRequest.of(profile).withObjects(rebuilt), profile, rebuilt, "main has another hash");
    assertRefused(
        ReportRequest.of(profile).withObjects(built), profile, built, "no function in common");

    ReportRequest both =
        ReportRequest.of(profile, work.run(rebuilt, "new.profraw")).withObjects(rebuilt);
    CoverageReport.load(both, warnings::add);
    assertThat(warnings)
        .anyMatch(warning -> warning.contains("main") && warning.contains("left out"));
  }

  @Test
  void aPgoBuildIsRefusedWithTheRemedy() throws IOException {
    Path source = Files.writeString(folder.resolve("main.c"), "int main(void) { return 0; }");
    Path program = folder.resolve("pgo");
    Command.of(Toolchain.llvm22("clang"), "-fprofile-generate", source, "-o", program).succeed();
    Path pgo = work.run(program, "pgo.profraw");
    assertRefused(ReportRequest.of(pgo), pgo, "IR profile", "compile --coverage");

    Path profile = new CollatzRun(32, 32).write(kernel, "a.profraw");
    assertRefused(ReportRequest.of(profile).withObjects(program), program, "no coverage mapping");
    CoverageReport.load(ReportRequest.of(pgo, profile), warnings::add);
    assertThat(warnings).singleElement().asString().contains("IR profile", "left out");
  }
}
