package dev.offloadprof.mock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the kernels of libraries.hip, with ROCm's real device libraries in them. */
class DeviceLibrariesTest {
  private static final Map<String, DoubleUnaryOperator> MATH =
      Map.of(
          "sin", StrictMath::sin,
          "exp", StrictMath::exp,
          "log", StrictMath::log,
          "rsqrt", x -> 1 / StrictMath.sqrt(x),
          "cbrt", StrictMath::cbrt,
          "atan", StrictMath::atan,
          "tanh", StrictMath::tanh);

  @BeforeAll
  static void build() throws IOException {
    compile("gfx1100", "off");
    compile("gfx90a", "on");
  }

  private static void compile(String device, String wave64) throws IOException {
    Stream<String> controls =
        Stream.of(
            "abi_version_600",
            "correctly_rounded_sqrt_on",
            "daz_opt_off",
            "finite_only_off",
            "unsafe_math_off",
            "wavefrontsize64_" + wave64,
            "isa_version_" + device.substring("gfx".length()));
    Stream<String> links =
        Stream.concat(Stream.of("ocml", "ockl"), controls.map(name -> "oclc_" + name))
            .map(name -> Toolchain.rocmDeviceLibraries().resolve(name + ".bc").toString())
            .flatMap(file -> Stream.of("-Xclang", "-mlink-builtin-bitcode", "-Xclang", file));
    Fixtures.compile(
        image(device).getFileName().toString(),
        CompileRequest.of(Fixtures.SOURCES.resolve("libraries.hip"), Mode.PLAIN, device)
            .withClangFlags(Stream.concat(Stream.of("-nogpuinc"), links).toArray(String[]::new)));
  }

  private static Path image(String device) {
    return Fixtures.FOLDER.resolve("libraries-" + device + ".co");
  }

  private static Launch launch(String kernel, int threads, int words) {
    return Launch.of("gfx1100", image("gfx1100"), kernel, 1, threads, 0, words);
  }

  @Test
  void mathIsAsExactAsTheLibraryPromises() {
    MATH.forEach(
        (name, function) -> {
          List<Long> results = launch("math_" + name, 24, 72).results();
          for (int i = 0; i < results.size(); i++) {
            int thread = i / 3;
            double expected = function.applyAsDouble((thread + 1) * 0.375);
            double ulp = Math.scalb(Math.ulp(expected), new int[] {0, 52 - 23, 52 - 10}[i % 3]);
            assertThat(Double.longBitsToDouble(results.get(i)))
                .as("%s, result %d", name, i)
                .isCloseTo(expected, within(3 * ulp));
          }
        });
  }

  @Test
  void largeAnglesAreReduced() {
    List<Long> results = launch("large_angles", 64, 64).results();
    for (int i = 0; i < results.size(); i++) {
      assertThat(Double.longBitsToDouble(results.get(i)))
          .isCloseTo(StrictMath.sin(Math.scalb(3.0, 16 * i)), within(1e-15));
    }
  }

  /** From below the least half to beyond the greatest, with ties among them. */
  @Test
  void halvesRoundAsJavasDo() {
    List<Long> results = launch("rounds_to_half", 256, 512).results();
    for (int i = 0; i < 256; i++) {
      float size = Float.intBitsToFloat(0x32000000 + i * 0x15f000);
      short half = Float.floatToFloat16(i % 2 == 1 ? size : -size);
      float square = Float.float16ToFloat(half) * Float.float16ToFloat(half);
      assertThat(results.get(2 * i)).isEqualTo(half);
      assertThat(Double.longBitsToDouble(results.get(2 * i + 1)))
          .isEqualTo(Float.float16ToFloat(Float.floatToFloat16(square)));
    }
  }

  /** The library builds these from other shuffles on each of the two GPUs. */
  @ParameterizedTest
  @CsvSource({"gfx1100, 32", "gfx90a, 64"})
  void wavesReduceAndScan(String device, int size) {
    List<Long> results = Launch.of(device, image(device), "sums", 1, 128, 0, 256).results();
    for (int i = 0; i < 128; i++) {
      int first = i / size * size;
      assertThat(results.subList(2 * i, 2 * i + 2))
          .containsExactly(sumOfSquares(first, first + size), sumOfSquares(first, i + 1));
    }
  }

  private static long sumOfSquares(int from, int to) {
    return IntStream.range(from, to).map(i -> i * i).sum();
  }

  @Test
  void printfPrintsInTheOrderOfTheLanes() {
    Launch launch = launch("prints", 64, 64);

    String text = "%|a text that is longer than the 56 bytes of one packet.......";
    List<String> lines =
        List.of(
            "  0|even| 0.00|ffffffffffffffff|44|a" + text,
            "  1|odd | 0.12|ffffffffffffffff|44|b" + text,
            " 32|even| 4.00|ffffffffffffffff|44|a" + text,
            " 33|odd | 4.12|ffffffffffffffff|44|b" + text);
    assertThat(launch.printed().lines()).isEqualTo(lines);
    assertThat(launch.results().get(33)).isEqualTo(lines.get(3).length() + 1);
  }

  @Test
  void aFailedAssertionPrintsAndFailsTheLaunch() {
    assertThat(launch("complains", 8, 1).failure(719))
        .containsSubsequence("not so\n", "kernel complains trapped");
  }

  @Test
  void kernelsAllocate() {
    assertThat(launch("allocates", 3, 3).results()).containsExactly(0L, 7L, 14L);
  }
}
