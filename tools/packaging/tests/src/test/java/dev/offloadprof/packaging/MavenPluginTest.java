package dev.offloadprof.packaging;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MavenPluginTest {
  private ExampleProject project;

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    project = ExampleProject.copy("maven-coverage", folder.resolve("a project, 100%p"));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void verifyReportsCoverageAndFailsBelowTheMinimum(int java) throws IOException {
    Object home = java == 25 ? System.getProperty("java.home") : Toolchain.jdk(java);
    Command.Result all =
        project.maven("-Pmock", "--show-version", "verify").env("JAVA_HOME", home).succeed();

    assertThat(all.out()).contains("Java version: " + java);

    assertThat(all.out()).contains("Tests run: 2,", "Mock gfx1100", "Lines: 100.0% (9 of 9)");
    assertThat(all.out() + all.err()).doesNotContain("WARNING", "SLF4J");
    // Two launches of 64 threads, with 3 and 4 values: two are too low, and three too high.
    assertThat(project.file("target/site/offloadprof/lcov.info"))
        .content()
        .contains("DA:2,128\n", "DA:4,121\n", "DA:5,7\n", "DA:6,2\n", "DA:8,3\n");
    assertThat(project.file("target/site/offloadprof/html/index.html"))
        .content()
        .contains("clamp.cu");
    assertThat(project.file("target/site/offloadprof/cobertura.xml")).exists();
    assertThat(project.file("target/classes/kernels.image"))
        .content(ISO_8859_1)
        .contains("clamp_all")
        .doesNotContain("__llvm_prf");

    byte[] image = Files.readAllBytes(project.file("target/classes/kernels.image"));

    // With no clean between: the first build's counts must not make up for the missing test.
    Command.Result half =
        project.maven("-Pmock", "-Dtest=ClampTest#raises*", "verify").env("JAVA_HOME", home).run();

    assertThat(half.exitCode()).isEqualTo(1);
    assertThat(half.out())
        .contains("Tests run: 1,", "BUILD FAILURE")
        .contains("Lines: 88.8% (8 of 9) is below the minimum of 100%")
        .contains("Branches: 83.3% (5 of 6) is below the minimum of 90%");
    assertThat(project.file("target/site/offloadprof/lcov.info")).content().contains("DA:8,0\n");
    assertThat(project.file("target/classes/kernels.image")).hasBinaryContent(image);
    if (java == 25) {
      assertOnlyTheChangeCounts();
    }
  }

  /** Takes the counts of the last build, in which line 8 did not run. */
  private void assertOnlyTheChangeCounts() throws IOException {
    Path source = project.file("src/main/kernels/clamp.cu");
    Files.writeString(
        project.file("change.diff"),
        "--- a/app/src/main/kernels/clamp.cu\n+++ b/app/src/main/kernels/clamp.cu\n@@ -7,0 +8 @@\n+"
            + Files.readAllLines(source).get(7));

    Command.Result run =
        project
            .maven("-Pmock", "offloadprof:report@coverage", "offloadprof:check@coverage")
            .with("-Doffloadprof-maven.diff=change.diff", "-Doffloadprof-maven.eachFile")
            .with("-Doffloadprof-maven.formats=markdown,sonar")
            .run();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("clamp.cu: Lines: 0.0% (0 of 1) is below the minimum of 100%");
    assertThat(project.file("target/site/offloadprof/summary.md"))
        .content()
        .contains("| Changed code | 0.0% (0 of 1) |", "| All code | 88.8% (8 of 9) |");
    assertThat(project.file("target/site/offloadprof/sonar.xml"))
        .content()
        .containsOnlyOnce("<lineToCover");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx942", "sm_100"})
  void theMockFollowsTheSourcesAndTheArchitecture(String gpu) throws IOException {
    Files.writeString(
        project.file("src/main/kernels/added.hip"),
        "__global__ void added(int *out) { *out = 1; }\n");

    Command.Result run = project.maven("-Doffloadprof-maven.mock", "-Dgpu=" + gpu, "verify").run();

    assertThat(run.out())
        .contains("Tests run: 2, Failures: 0, Errors: 0", "Mock " + gpu, "Lines: 90.0% (9 of 10)");
  }

  @Test
  void kernelsThatNoTestLoadsCountAsNotCovered() throws IOException {
    Files.writeString(
        project.file("unused.hip"), "__global__ void unused(int *out) { *out = 1; }\n");
    project.editPom(
        "<id>kernels</id>",
        """
        <id>unused</id>
        <configuration>
          <mode>coverage</mode>
          <sources><source>unused.hip</source></sources>
          <imageName>more/unused.image</imageName>
        </configuration>
        """);

    Command.Result run =
        project
            .maven("-Pmock", "-Doffloadprof-maven.haltOnFailure=false", "verify")
            .with("--file", project.file("pom.xml"))
            .in(project.folder().getParent())
            .succeed();

    assertThat(run.out()).contains("[WARNING] Kernel coverage is too low. Lines: 90.0% (9 of 10)");
  }

  @Test
  void aCheckWithNoProfileFailsUnlessThatIsAllowed() {
    Command.Result run = project.maven("offloadprof:check@coverage").run();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("There is no kernel profile in", "<requireProfile>");
    project
        .maven("-Doffloadprof-maven.requireProfile=false", "offloadprof:check@coverage")
        .succeed();
    project.maven("-DskipTests", "offloadprof:check@coverage").succeed();
  }

  @Test
  void aMisspeltMinimumFailsBeforeAnythingIsBuilt() throws IOException {
    project.editPom("<minBranch>90</minBranch>", "<minBranches>90</minBranches>");

    Command.Result run = project.maven("verify").run();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("Unknown setting <minBranches>", "minBranch,");
    assertThat(project.file("target")).doesNotExist();
  }

  @Test
  void aBadOptionFailsBeforeAnythingIsBuilt() throws IOException {
    project.editPom("<mode>coverage</mode>", "<options><timeout>soon</timeout></options>");

    Command.Result run = project.maven("verify").run();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("Bad value 'soon' for offloadprof option 'timeout'");
    assertThat(project.file("target")).doesNotExist();
  }
}
