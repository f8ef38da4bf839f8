package dev.offloadprof.devicetests;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts are shown against the text that was compiled, and no other. */
class SourceIdentityTest {
  private static final String KERNEL =
      """
      #include "limit.h"
      extern "C" __global__ void k(int *out, int n) {
        if (is_large(n))
          out[0] = 1;
        else
          out[0] = 2;
      }
      """;
  private static final String HEADER = "static __device__ bool is_large(int n) { return n > 5; }\n";

  private Project project;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    project = new Project(folder.toRealPath().resolve("a project"));
    project.write("k.cu", KERNEL);
    project.write("limit.h", HEADER);
  }

  private void buildAndRun(String architecture, int n) throws IOException {
    project.run(project.build("k.image", architecture, "k.cu"), architecture, "k", n);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "sm_90"})
  void anOlderBuildIsLeftOutEvenIfOnlyAHeaderChanged(String architecture) throws IOException {
    buildAndRun(architecture, 10);
    project.write("limit.h", HEADER.replace('5', '9'));
    buildAndRun(architecture, 7);
    project.offloadprof("merge", "-o", "all.profdata", "p");

    for (String inputs : List.of("p", "p --object=k.image", "all.profdata --object=k.image")) {
      List<String> arguments = List.of(inputs.split(" "));
      assertThat(project.lines(arguments))
          .as(inputs)
          .contains(entry("k.cu:4", 0L), entry("k.cu:6", 256L));
      assertThat(project.offloadprof("check", "--min-line=1", arguments).err())
          .contains("left out");
    }
  }

  @Test
  void goingBackToTheOlderTextBringsItsCountsBack() throws IOException {
    buildAndRun("gfx1100", 10);
    project.write("k.cu", "// A new line.\n" + KERNEL);
    buildAndRun("gfx1100", 1);
    project.write("k.cu", KERNEL);

    assertThat(project.lines("p")).contains(entry("k.cu:4", 256L), entry("k.cu:6", 0L));
  }

  @Test
  void withNoSourcesAtHandTheNewestBuildCounts() throws IOException {
    buildAndRun("gfx1100", 10);
    project.write("k.cu", KERNEL + "// A new line.\n");
    buildAndRun("gfx1100", 1);
    Files.delete(project.path("k.cu"));

    assertThat(project.lines("p")).contains(entry("k.cu:4", 0L), entry("k.cu:6", 256L));
  }

  @Test
  void aModuleThatWasNotRebuiltKeepsItsOwnFile() throws IOException {
    project.write("other.cu", KERNEL);
    project.run(project.build("other.image", "gfx1100", "other.cu"), "gfx1100", "k", 10);
    project.write("limit.h", "\n" + HEADER);
    buildAndRun("gfx1100", 1);

    assertThat(project.lines("p"))
        .contains(entry("other.cu:4", 256L), entry("other.cu:6", 0L), entry("limit.h:2", 256L))
        .doesNotContainKey("limit.h:1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEditedFileIsRefusedOrShownWithoutItsText(boolean isBuiltByUs) throws IOException {
    if (isBuiltByUs) {
      buildAndRun("gfx1100", 10);
    } else {
      project.run(buildWithClangAlone(project.path("k.cu")), "gfx1100", "k");
    }
    project.write("k.cu", KERNEL.replace("= 2", "= 12345"));

    for (String command :
        List.of("report -o report", "report --format=lcov", "check --min-line=0")) {
      Command.Result refused = project.offloadprof(List.of(command.split(" ")), "p");
      assertThat(refused.err()).contains("k.cu: the file has changed since it was compiled");
      assertThat(refused.exitCode()).isEqualTo(2);
    }
    project.offloadprof("report", "--allow-missing-sources", "-o", "report", "p");
    assertThat(project.pages("report"))
        .contains("has changed since", "n &gt; 5")
        .doesNotContain("12345");
  }

  private String buildWithClangAlone(Path source) {
    Command.of(
            Toolchain.llvm22("clang"),
            "-x",
            "hip",
            "--offload-arch=gfx1100",
            "--offload-device-only")
        .with(
            "-nogpuinc",
            "-nogpulib",
            "-D__global__=__attribute__((global))",
            "-D__device__=__attribute__((device))")
        .with(
            "-fprofile-instr-generate",
            "-fcoverage-mapping",
            "-fprofile-update=atomic",
            source,
            "-o",
            project.path("own.image"))
        .succeed();
    return project.path("own.image").toString();
  }

  @Test
  void aCheckoutWithOtherLineEndsIsNoEdit() throws IOException {
    buildAndRun("gfx1100", 10);
    project.write("k.cu", "\ufeff" + KERNEL.replace("\n", "\r\n"));

    assertThat(project.lines("p")).contains(entry("k.cu:4", 256L));
  }

  @Test
  void aFileThatIsReachedBySeveralPathsIsOneFile() throws IOException {
    Files.createSymbolicLink(project.path("link"), project.folder());
    project.write("second.cu", "#include \"link/k.cu\"\n");
    buildAndRun("gfx1100", 10);
    project.run(project.build("second.image", "gfx1100", "second.cu"), "gfx1100", "k", 1);

    assertThat(project.lines("p").values()).hasSize(7).doesNotContain(0L);
    assertThat(project.offloadprof("check", "--min-line=100", "--min-branch=100", "p").out())
        .contains("(7 of 7)", "(2 of 2)");
  }

  @Test
  void aPageHoldsOnlyWhatWasCompiledOrLiesInAKnownFolder() throws IOException {
    Path secret = project.write("../outside/k.cu", "SECRET\n".repeat(9)).normalize();
    Files.createSymbolicLink(project.path("innocent.cu"), secret);
    project.write(
        "../outside/library.cu",
        KERNEL.replace("#include \"limit.h\"", HEADER.strip()) + "// compiled\n");
    project.run(
        project.build(
            "a.image",
            "gfx1100",
            "k.cu",
            "-fcoverage-prefix-map=" + project.path("k.cu") + "=" + project.path("innocent.cu")),
        "gfx1100",
        "k",
        1);
    project.run(project.build("b.image", "gfx1100", "../outside/library.cu"), "gfx1100", "k", 1);

    assertThat(project.offloadprof("report", "-o", "report", "p").exitCode()).isZero();
    assertThat(project.pages("report"))
        .contains("// compiled", "lies outside the working folder")
        .doesNotContain("SECRET");

    project.offloadprof("report", "-o", "report", "--source-root", secret.getParent(), "p");
    assertThat(project.pages("report")).contains("SECRET");
  }
}
