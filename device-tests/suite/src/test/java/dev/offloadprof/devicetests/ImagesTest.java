package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.ProfiledModule;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.testing.CodeObjectFixtures;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every form in which code reaches HIP. */
class ImagesTest {
  @TempDir Path folder;
  @TempDir Path images;

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void aModuleStillLoadedAtExitIsCollected(Route route) {
    String image = Kernels.coverage();

    Outcome outcome = App.in(folder).route(route).run(s -> s.load(image).run("collatz", 300));

    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(300));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void aModuleLoadedFromAPathIsTheSameAsFromMemory(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  long module = s.gpu().api().get("hipModuleLoad", RESULT, image);
                  ProfiledModule registration =
                      route == Route.FOUND
                          ? null
                          : s.profiler().registerModule(module, Path.of(image));
                  new Session.Loaded(s.gpu(), module, registration).run("collatz", 300).close();
                  s.load(image).run("collatz", 300).close();
                });

    assertThat(outcome.profiles()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(times(2, CpuCounts.collatz(300)));
  }

  @ParameterizedTest
  @EnumSource(names = {"BOTH", "BY_HAND"})
  void anImageOfUnknownLengthMayBeFreedOnceItIsRegistered(Route route) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .run(
                s -> {
                  long module;
                  try (Arena arena = Arena.ofConfined()) {
                    MemorySegment bytes =
                        arena.allocateFrom(JAVA_BYTE, Files.readAllBytes(Path.of(image)));
                    module = s.gpu().api().get("hipModuleLoadDataEx", RESULT, bytes, 0, 0, 0);
                    s.profiler()
                        .registerModule(
                            MemorySegment.ofAddress(module),
                            MemorySegment.ofAddress(bytes.address()));
                    bytes.fill((byte) 0);
                  }
                  new Session.Loaded(s.gpu(), module, null).run("collatz", 300);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(300));
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void bareStrippedAndCompressedImagesAreCollected(Route route) {
    Path bare = bare(TestGpu.architecture());
    ArrayList<String> all = new ArrayList<>();
    all.add(bare.toString());
    all.add(CodeObjectFixtures.strip(images.resolve("stripped"), bare).toString());
    for (int version = 1; version <= 3; version++) {
      for (CodeObjectFixtures.Method method : CodeObjectFixtures.Method.values()) {
        Path bundle = images.resolve(method + "-" + version);
        CodeObjectFixtures.compressedBundle(
            bundle, Map.of(TestGpu.architecture(), bare), version, method);
        all.add(bundle.toString());
      }
    }

    // Each release of HIP takes only some of the compressed forms.
    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(route)
            .run(
                s -> {
                  for (String image : all) {
                    s.load(image).run("collatz", 300).close();
                  }
                });

    assertThat(outcome.counts("collatz")).isEqualTo(times(8, CpuCounts.collatz(300)));
    assertThat(outcome.profiles()).as("one stripped, one not").hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void eachDeviceUsesItsOwnEntryOfABundle(Route route) throws Exception {
    String image = Kernels.coverage("gfx90a:xnack+", "gfx90a:xnack-", "gfx1100");

    Outcome outcome =
        App.in(folder)
            .route(route)
            .env("MOCK_GPU_HIP_DEVICES", "gfx1100,gfx90a:sramecc+:xnack-")
            .option("file", "app.profraw")
            .option("naming", "arch")
            .run(
                s -> {
                  s.load(image).run("collatz", 100);
                  s.gpu().useDevice(1);
                  s.load(image).run("collatz", 7);
                });

    assertThat(outcome.profiles())
        .containsExactly(
            folder.resolve("gfx1100.0.app.profraw"), folder.resolve("gfx90a.1.app.profraw"));
    assertThat(outcome.counts("collatz"))
        .isEqualTo(sum(CpuCounts.collatz(100), CpuCounts.collatz(7)));
    Path saved =
        outcome.files().stream()
            .filter(file -> file.getFileName().toString().matches("gfx90a-.*\\.hsaco"))
            .findFirst()
            .orElseThrow();
    assertThat(saved).content(ISO_8859_1).contains("gfx90a:xnack-");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-fno-gpu-rdc", "-fgpu-rdc", "-foffload-lto"})
  void translationUnitsLinkedTogetherCountOnce(String link) {
    List<Path> sources =
        List.of(Kernels.SOURCE, Kernels.source("empty.hip"), Kernels.source("decisions.hip"));
    String image =
        Kernels.build(
            CompileRequest.of(sources, Mode.COVERAGE, TestGpu.architecture()).withClangFlags(link));

    Outcome outcome =
        App.in(folder)
            .route(Route.BY_HAND)
            .run(s -> s.load(image).run("collatz", 300).run("second_group", 600).close());

    assertThat(outcome.records("collatz")).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(300));
    assertThat(outcome.counts("second_group")).containsExactly(768L, 256L);
    assertThat(outcome.counts("never")).containsExactly(0L);
  }

  @Test
  void codeThatIsNotInstrumentedGetsOneNoteAndNoFile() {
    String image =
        Kernels.build(CompileRequest.of(Kernels.SOURCE, Mode.PLAIN, TestGpu.architecture()));

    Outcome outcome =
        App.in(folder).route(Route.BOTH).runLogging(s -> s.load(image).run("collatz", 300).close());

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains("not instrumented", "offloadprof compile");
    assertThat(outcome.files()).isEmpty();
  }

  private static Path bare(String architecture) {
    return Path.of(
        Kernels.build(
            CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, architecture)
                .withClangFlags("--no-gpu-bundle-output")));
  }
}
