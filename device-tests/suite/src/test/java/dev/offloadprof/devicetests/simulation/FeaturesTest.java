package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kernels of features.cu, as nvcc compiles them. */
@AnyGpu
class FeaturesTest {
  private static final Path SOURCE = Kernels.source("features.cu");
  private static final int THREADS = 128;

  @TempDir Path folder;

  private static Map<String, IntUnaryOperator> expected() {
    int[] sorted = Arrays.stream(Workload.input()).limit(THREADS).sorted().toArray();
    return Map.of(
        "sums_in_groups", t -> 100_000 * sumOfGroup(t, 8) + sumOfGroup(t, 64),
        "sorts", t -> sorted[t],
        "counts_at_a_barrier", t -> t < 100 ? 34 : 0,
        "shuffles_across_a_branch", t -> t % 2 == 1 ? 1000 + 5 * (t - 1) : 3 * (t + 1),
        "takes_a_lock", t -> sumOfGroup(t, THREADS),
        "waits_for_a_later_wave", t -> 42,
        "hands_over_by_name", t -> t < 32 ? 96 + t : 0,
        "allocates", t -> t % 2 == 1 ? t * t : t,
        "uses_vectors_and_halves", t -> (t % 2 == 0 ? 5 : 130) + 5 * t + 4);
  }

  private static int sumOfGroup(int thread, int size) {
    return IntStream.range(0, size).map(i -> thread / size * size + i).sum();
  }

  private static double math(int thread) {
    float x = 0.37f * (float) thread + 0.1f;
    double[] values = {
      Math.exp(x),
      Math.log(x),
      Math.sin(1000 * x),
      Math.pow(x, 1.5),
      Math.tanh(x),
      Math.atan2(1, x),
      Math.exp(-x),
      Math.exp(-x / 9)
    };
    return values[thread % values.length];
  }

  /** A compressed fat binary, whose PTX has source lines. */
  private static String image(String flag) {
    return Nvcc.build(
        SOURCE, "-fatbin", "-arch=compute_90", "-Xfatbin=-compress-all", "-fmad=false", flag);
  }

  private App app() {
    return App.in(folder).on(TestGpu.cudaArchitecture());
  }

  private static int[] run(Session s, long module, String kernel) {
    Driver driver = Driver.of(s);
    long out = driver.upload(new int[THREADS]);
    long in = driver.upload(Arrays.copyOf(Workload.input(), THREADS));
    driver.launch(driver.function(module, kernel), Shape.of(1, THREADS), in, out);
    return driver.readInts(out, THREADS);
  }

  private static long load(Session s, String image) throws IOException {
    return Driver.of(s).load(Loading.MODULE_FILE, image);
  }

  @ParameterizedTest
  @CsvSource({"-lineinfo, off", "-lineinfo, profile", "-G, coverage"})
  void kernelsGiveWhatTheirSourceSays(String flag, String instrument) {
    String image = image(flag);
    Outcome outcome =
        app()
            .agent("instrument=" + instrument)
            .run(
                s -> {
                  long module = load(s, image);
                  expected()
                      .forEach(
                          (kernel, value) ->
                              assertThat(run(s, module, kernel))
                                  .as(kernel)
                                  .isEqualTo(IntStream.range(0, THREADS).map(value).toArray()));
                  int[] results = run(s, module, "does_math");
                  for (int t = 0; t < THREADS; t++) {
                    assertThat(Float.intBitsToFloat(results[t]) / math(t))
                        .isBetween(1 - 1e-6, 1 + 1e-6);
                  }
                  run(s, module, "prints");
                });

    assertThat(outcome.result().out())
        .isEqualTo("-70|ab   |2.062|1099511627776|z|0xff|   7|1e-07%\n");
    assertThat(outcome.profiles()).hasSize(instrument.equals("off") ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "asserts | 710 | thread: [33,0,0] Assertion `T != 33` failed | assert(T != 33); }",
        "overruns | 700 | outside live device memory | out[1 << 20] = 1; }",
        "never_meets | 719 | thread 0 for barrier 1 | // waits for the others"
      })
  void aFaultOnTheMockNamesItsCauseAndLine(String kernel, int error, String cause, String line)
      throws IOException {
    String image = image("-lineinfo");
    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .runLogging(
                s -> {
                  long module = load(s, image);
                  assertThatThrownBy(() -> run(s, module, kernel)).hasMessageContaining("" + error);
                });

    assertThat(outcome.result().err()).contains("kernel " + kernel, cause, place(line));
  }

  @Test
  void whatTheMockCannotRunFailsOnlyTheLaunchThatReachesIt() throws IOException {
    String image = image("-lineinfo");
    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .runLogging(
                s -> {
                  long module = load(s, image);
                  Driver driver = Driver.of(s);
                  driver.launch(
                      driver.function(module, "may_read_a_texture"), Shape.of(1, 1), 0, 0);
                  assertThatThrownBy(() -> run(s, module, "may_read_a_texture"))
                      .hasMessageContaining("801");
                  assertThat(run(s, module, "waits_for_a_later_wave")).containsOnly(42);
                });

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains("tex.1d", place("// reads a texture"));
  }

  private static String place(String ending) throws IOException {
    List<String> lines = Files.readAllLines(SOURCE);
    int index =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith(ending))
            .findFirst()
            .orElseThrow();
    return "features.cu:" + (index + 1);
  }
}
