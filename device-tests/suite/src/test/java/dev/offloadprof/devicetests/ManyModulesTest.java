package dev.offloadprof.devicetests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.Snapshot;
import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.format.CodeProfile;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unloaded code leaves the heap, and its counts stay exact. */
class ManyModulesTest {
  /** More than the profiler keeps ready. */
  private static final int MODULES = 24;

  private static final int N = 40;

  @TempDir Path folder;

  /** The linker's comment is never loaded, so the mock runs all of these with one host copy. */
  private static byte[] variant(String image, int number) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(image));
    bytes[new String(bytes, ISO_8859_1).indexOf("Linker: ")] = (byte) ('a' + number);
    return bytes;
  }

  private static void run(Session s, String image, int number) throws IOException {
    long module = s.gpu().loadModule(variant(image, number));
    new Session.Loaded(s.gpu(), module, null).run("collatz", N).close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.profraw", "%m.profraw"})
  void whatWasPutAwayIsInSnapshotsAndCountsOnInItsFile(String name) {
    String image =
        Kernels.build(
            CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, "gfx1100")
                .withClangFlags("--no-gpu-bundle-output"));
    List<Long> once = CpuCounts.collatz(N);

    Outcome outcome =
        App.in(folder)
            .onMockOf("gfx1100")
            .option("file", name)
            .run(
                s -> {
                  run(s, image, 0);
                  WeakReference<byte[]> first =
                      new WeakReference<>(s.profiler().snapshot().profiles().get(0).codeObject());
                  List<byte[]> variants = new ArrayList<>(List.of(variant(image, 0)));
                  for (int number = 1; number < MODULES; number++) {
                    run(s, image, number);
                    variants.add(variant(image, number));
                  }
                  Session.await(
                      () -> {
                        System.gc();
                        return first.get() == null;
                      });

                  List<Path> files = s.profiler().dump().files();
                  Snapshot before = s.profiler().snapshot();
                  assertThat(files).hasSize(MODULES).doesNotHaveDuplicates();
                  assertThat(before.counts("collatz")).isEqualTo(Outcome.times(MODULES, once));
                  assertThat(before.profiles())
                      .extracting(CodeProfile::codeObject)
                      .containsExactlyInAnyOrderElementsOf(variants);

                  run(s, image, 0);
                  assertThat(s.profiler().snapshot().minus(before).counts("collatz"))
                      .isEqualTo(once);
                  assertThat(s.profiler().dump().files()).isEqualTo(files);
                  s.profiler().reset();
                  assertThat(s.profiler().snapshot().counts("collatz")).containsOnly(0L);
                });

    assertThat(outcome.profiles()).hasSize(MODULES);
    assertThat(outcome.counts("collatz")).isEqualTo(Outcome.times(MODULES + 1, once));
  }
}
