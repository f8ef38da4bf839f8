package dev.offloadprof.devicetests;

import static java.util.Map.entry;
import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.Uniformity;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Files that the release eb39ea4 wrote open whole. Each raw profile is of one launch of parity.cu
 * with 256 threads and n = 100: on the mock for AMD, and on an H100 for NVIDIA. The merged profiles
 * are the sum of "amd" and "nvidia".
 */
class ReleasedFilesTest {
  private static final String AMD = "amd/gfx1100-18b50c53c835112a.hsaco";
  private static final String NVIDIA = "nvidia/sm_90-6077752387f1db41.ptx";
  private static final String OBJECTS = "--object=" + AMD + " --object=" + NVIDIA;
  private static final long EVEN = range(0, 100).filter(i -> i % 2 == 0).count();

  private Project project;

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    project = new Project(folder.toRealPath());
    Command.of(
            "cp",
            "-r",
            Toolchain.inProject("device-tests/suite/src/test/resources/stored-by-eb39ea4") + "/.",
            folder)
        .succeed();
  }

  private void assertLaunches(long launches, String inputs) {
    List<String> arguments = List.of((inputs + " --source-root=.").split(" "));
    assertThat(project.lines(arguments))
        .contains(
            entry("parity.cu:1", launches * EVEN),
            entry("parity.cu:4", launches * 256),
            entry("parity.cu:6", launches * (256 - 100)),
            entry("parity.cu:10", launches * (100 - EVEN)));
    Command.Result check = project.offloadprof("check", "--min-line=100", arguments);
    assertThat(check.err()).isEmpty();
    assertThat(check.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "1, amd",
    "1, nvidia",
    "1, nvidia-v10",
    "3, amd nvidia nvidia-v10",
    "2, v12.profdata " + OBJECTS,
    "2, v13.profdata " + OBJECTS,
    "2, v14.profdata " + OBJECTS,
    "2, all.proftext " + OBJECTS
  })
  void eachIsReported(long launches, String inputs) {
    assertLaunches(launches, inputs);
  }

  @Test
  void theyMergeWithEachOtherAndKeepTheirConditions() {
    project.offloadprof("merge", "-o", "new.profdata", "v14.profdata", "amd", "nvidia-v10");

    assertLaunches(4, "new.profdata " + OBJECTS);
    assertThat(
            project
                .offloadprof("check", "--min-mcdc=100", List.of(OBJECTS.split(" ")), "new.profdata")
                .out())
        .contains("(2 of 2)");
  }

  private MergedProfile read(String input) throws IOException {
    return new ProfileMerger(_ -> {}).merge(List.of(ProfileInput.of(project.path(input))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"nvidia", "nvidia-v10"})
  void sideFilesGiveTheDeviceAndItsWaves(String input) throws IOException {
    MergedProfile profile = read(input);

    assertThat(profile.provenance().devices()).singleElement().asString().contains("H100");
    WaveCounts waves = profile.functions().getFirst().waveCounts().orElseThrow();
    // The entry; the return, which waves 4 to 7 take whole and wave 3 in part; and the even lanes.
    assertThat(waves.uniform()).containsExactly(256, 4 * 32, 0);
    assertThat(waves.waves()).containsExactly(8, 5, 4);
  }

  @Test
  void uniformityAndPgoCountsAreKept() throws IOException {
    assertThat(read("v14.profdata").functions().getFirst().uniformity(2))
        .isEqualTo(Uniformity.DIVERGENT);
    assertThat(read("pgo").functions().getFirst().counts()).contains(EVEN);
  }

  @Test
  void aLaterRunAddsToAProfile() {
    App.in(project.folder())
        .onMockOf("sm_90")
        .option("file", "nvidia/%m.profraw")
        .run(s -> s.load(NVIDIA));

    assertThat(Outcome.leftIn(project.path("nvidia")).profiles()).hasSize(1);
    assertLaunches(1, "nvidia");
  }
}
