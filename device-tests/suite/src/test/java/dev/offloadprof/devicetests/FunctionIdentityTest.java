package dev.offloadprof.devicetests;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts stay with the code that made them, though other code has its name and its hash. */
class FunctionIdentityTest {
  private static final String VARIANTS =
      """
      extern "C" __global__ void k(int *out, int n) {
      #if defined(__gfx942__) || defined(__CUDA_ARCH__) || defined(FIRST)
        if (n > 100)
          out[0] = 1;
      #else
        if (n > 5)
          out[0] = 2;
      #endif
        out[1] = 3;
      }
      """;

  private Project project;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    project = new Project(folder.toRealPath());
    project.write("k.cu", VARIANTS);
  }

  /**
   * The first variant runs once, and skips its line 4. The second runs twice, and once its line 7.
   */
  private void runBoth(String architecture, String flag) throws IOException {
    project.run(project.build("first.image", architecture, "k.cu", flag), architecture, "k", 10);
    project.run(project.build("second.image", "gfx1100", "k.cu"), "gfx1100", "k", 10, 1);
  }

  private static void assertBoth(Map<String, Long> lines) {
    assertThat(lines)
        .contains(
            entry("k.cu:3", 256L),
            entry("k.cu:4", 0L),
            entry("k.cu:6", 512L),
            entry("k.cu:7", 256L),
            entry("k.cu:9", 768L));
  }

  @ParameterizedTest
  @CsvSource({"gfx942, -O2", "sm_90, -O2", "gfx1100, -DFIRST"})
  void eachArmOfAnIfKeepsItsCountsInRawAndMergedProfiles(String architecture, String flag)
      throws IOException {
    runBoth(architecture, flag);
    List<String> objects = List.of("--object=first.image", "--object=second.image");
    project.offloadprof("merge", "-o", "once.profdata", "p");
    project.offloadprof(
        "merge", "--sparse", "--indexed-version=13", "-o", "twice.profdata", "once.profdata");

    assertBoth(project.lines("p"));
    assertBoth(project.lines(objects, "once.profdata"));
    assertBoth(project.lines(objects, "twice.profdata"));
    assertThat(project.lines("--object=second.image", "once.profdata"))
        .contains(entry("k.cu:9", 512L));
    assertThat(project.offloadprof("check", "--min-line=100", "p").out()).contains("(8 of 9)");
    assertThat(Llvm23.read(project.path("once.profdata")))
        .as("LLVM sees the sum")
        .filteredOn(function -> !WaveMap.isProbes(function.name()))
        .singleElement()
        .satisfies(function -> assertThat(function.counts()).containsExactly(768L, 256L));
  }

  @Test
  void thePageMarksOnlyWhatNoVariantRan() throws IOException {
    runBoth("gfx942", "-O2");

    project.offloadprof("report", "-o", "report", "p");

    assertThat(project.pages("report"))
        .contains("<mark>out[0] = 1")
        .doesNotContain("<mark>out[0] = 2", "<mark>out[1]");
  }

  @Test
  void aProfileThatHasLostTheDifferenceIsRefused() throws IOException {
    runBoth("gfx1100", "-DFIRST");
    project.offloadprof("merge", "--text", "-o", "all.proftext", "p");
    project.offloadprof("merge", "--indexed-version=13", "-o", "ours.profdata", "p");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "-o", "llvms.profdata", "ours.profdata")
        .in(project.folder())
        .succeed();

    for (String arguments :
        List.of(
            "all.proftext --object=first.image --object=second.image",
            "llvms.profdata --object=first.image --object=second.image",
            "llvms.profdata --object=first.image")) {
      Command.Result refused =
          project.offloadprof("check", "--min-line=1", List.of(arguments.split(" ")));
      assertThat(refused.err()).as(arguments).contains("cannot tell which code", "raw profiles");
      assertThat(refused.exitCode()).isEqualTo(2);
    }
  }

  @Test
  void anArchitectureThatNeverRanIsNotCovered() throws IOException {
    String bundle = project.build("both.image", "gfx1100,gfx942", "k.cu");
    project.run(bundle, "gfx942", "k", 200);

    assertThat(project.lines("--object", bundle, "p"))
        .contains(
            entry("k.cu:4", 256L), entry("k.cu:6", 0L), entry("k.cu:7", 0L), entry("k.cu:9", 256L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "sm_90"})
  void aModuleThatWasNeverLoadedTakesNothingFromItsNamesake(String architecture)
      throws IOException {
    project.write("other/k.cu", VARIANTS);
    project.build("other.image", architecture, "other/k.cu");
    project.run(project.build("k.image", architecture, "k.cu"), architecture, "k", 10);
    project.offloadprof("merge", "-o", "all.profdata", "p");

    assertThat(project.lines("--object=other.image", "--object=k.image", "all.profdata"))
        .contains(entry("k.cu:9", 256L), entry("other/k.cu:9", 0L));
  }

  @Test
  void aLambdaThatBothVariantsShareKeepsItsOwnCount() throws IOException {
    project.write(
        "k.cu",
        """
        extern "C" __global__ void k(int *out, int n) {
          auto clear = [=] {
            out[0] = 0;
          };
        #ifdef FIRST
          clear();
        #else
          if (n > 5)
            clear();
        #endif
        }
        """);
    runBoth("gfx1100", "-DFIRST");

    assertThat(project.lines("p"))
        .contains(
            entry("k.cu:3", 512L),
            entry("k.cu:6", 256L),
            entry("k.cu:9", 256L),
            entry("k.cu:11", 768L));
  }

  private void writeStaticNamesakes() throws IOException {
    for (String name : List.of("x", "y")) {
      project.write(
          name + "/u.cu",
          """
          static __device__ int helper(int n) {
            if (n > LIMIT)
              return 1;
            return 2;
          }
          extern "C" __global__ void NAME(int *out, int n) { out[0] = helper(n); }
          """
              .replace("LIMIT", name.equals("x") ? "5" : "100")
              .replace("NAME", name));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "sm_90"})
  void staticFunctionsInFilesOfOneNameStayApart(String architecture) throws IOException {
    writeStaticNamesakes();
    String image = project.build("u.image", architecture, "x/u.cu", "y/u.cu");
    project.run(image, architecture, "x", 10, 10);
    project.run(image, architecture, "y", 10);

    assertThat(project.lines("p"))
        .contains(
            entry("x/u.cu:3", 512L),
            entry("x/u.cu:4", 0L),
            entry("y/u.cu:3", 0L),
            entry("y/u.cu:4", 256L));
  }

  @Test
  void aBuildInWhichTheyCollideIsRefused() throws IOException {
    writeStaticNamesakes();
    String image =
        project.build(
            "u.image", "gfx1100", "x/u.cu", "y/u.cu", "-Xclang=-main-file-name", "-Xclang=u.cu");
    project.run(image, "gfx1100", "x", 10);

    assertThat(project.offloadprof("check", "--min-line=1", "p").err())
        .contains("u.cu:_ZL6helperi", "rename a file");
  }
}
