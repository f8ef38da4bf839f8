package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Builds;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Project;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Code that clang 17 and 20 instrumented by themselves, judged by their own tools. */
class StockCompilersTest {
  private static final String KERNEL =
      """
      extern "C" __attribute__((global)) void thirds(int *out, int n) {
        int i = __builtin_amdgcn_workitem_id_x();
        if (i < n && i % 3 == 0)
          out[i] = 1;
      }
      """;

  @TempDir Path folder;

  private static String image(int release) {
    return Builds.of(
        "thirds.hsaco",
        "stock clang " + release,
        image -> {
          Path source = Files.writeString(image.resolveSibling("thirds.hip"), KERNEL);
          List<String> flags = new ArrayList<>();
          for (String flag :
              List.of("profile-instrument=clang", "profile-update=atomic", "coverage-mapping")) {
            flags.addAll(List.of("-Xclang", "-f" + flag));
          }
          if (release > 17) {
            flags.addAll(List.of("-Xclang", "-fcoverage-mcdc"));
          }
          CodeObjectFixtures.withOlderClang(
              release, image, "gfx1100", List.of(source), flags.toArray(String[]::new));
          String ir =
              Command.of(Toolchain.llvm(release, "clang"), "-x", "hip", "--offload-arch=gfx1100")
                  .with("--offload-device-only", "-nogpuinc", "-nogpulib", "-O2", flags)
                  .with("-S", "-emit-llvm", "-o", "-", source)
                  .succeed()
                  .out();
          HostCopy.build(TestGpu.mock(), image, List.of(ir));
        });
  }

  @ParameterizedTest
  @CsvSource({"17, FOUND, 10", "20, BY_HAND, 12"})
  void itsOwnToolsReadTheProfiles(int release, Route route, int indexedVersion) throws IOException {
    String image = image(release);
    App app = App.in(folder).onMockOf("gfx1100").route(route).option("file", "p/%m.profraw");
    app.run(s -> s.load(image).run("thirds", 30).close());
    Outcome outcome = app.run(s -> s.load(image).run("thirds", 7).close());

    Project project = new Project(folder);
    assertThat(project.offloadprof("merge", "-o", "ours", "p").out())
        .contains("indexed v" + indexedVersion);
    Command.of(Toolchain.llvm(release, "llvm-profdata"), "merge", "-o", "theirs", outcome.profile())
        .in(folder)
        .succeed();
    String report = project.offloadprof("report", "--format=lcov", "p").out();
    assertThat(report).contains("DA:4," + (10 + 3));
    for (String profile : List.of("ours", "theirs")) {
      assertThat(
              Command.of(Toolchain.llvm(release, "llvm-cov"), "export", "--format=lcov", image)
                  .with("--instr-profile", folder.resolve(profile))
                  .succeed()
                  .out())
          .isEqualTo(report);
    }
  }

  @Test
  void aRawVersionWithNoPlaceForTheBitmapIsNotUsed() {
    String image = image(20);

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .option("raw-version", 8)
            .runLogging(s -> s.load(image).run("thirds", 30));

    assertThat(outcome.result().err()).contains("Raw version 8 has no place", "version 10 is");
    Command.of(Toolchain.llvm(20, "llvm-profdata"), "show", outcome.profile()).succeed();
  }

  @Test
  void codeThatExportsNoVariableCanBeRegisteredOnlyIfItWasFound() {
    String image = image(17);

    App.in(folder)
        .onMockOf("gfx1100")
        .run(
            s -> {
              long module = s.load(image).run("thirds", 30).handle();
              s.profiler().registerModule(module, Files.readAllBytes(Path.of(image)));
              assertThat(s.profiler().snapshot().counts("thirds")).contains(10L);
            });
    Outcome alone =
        App.in(folder).onMockOf("gfx1100").route(Route.BY_HAND).runToAnyEnd(s -> s.load(image));

    assertThat(alone.result().err()).contains("exports no variable", "offloadprof compile");
  }
}
