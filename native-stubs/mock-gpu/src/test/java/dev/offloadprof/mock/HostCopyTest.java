package dev.offloadprof.mock;

import static dev.offloadprof.mock.Fixtures.FOLDER;
import static dev.offloadprof.mock.Fixtures.KERNELS;
import static dev.offloadprof.mock.Fixtures.collatzSteps;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Launches 3 workgroups of 32 lanes, of which 80 find the Collatz steps of a number. */
class HostCopyTest {
  private static final int N = 80;
  private static final long LANES = 96;
  private static final long STEPS = collatzSteps(1, N);
  private static final CompileRequest COVERAGE =
      CompileRequest.of(KERNELS, Mode.COVERAGE, "gfx1100");

  private static byte[] bytesAfterLaunch(Path image, int n, String symbol) {
    return HexFormat.of()
        .parseHex(
            Fixtures.hipBehaviour("prints_symbols", image, n, symbol).succeed().out().strip());
  }

  private static List<Long> counters(Path image) {
    LongBuffer words =
        ByteBuffer.wrap(bytesAfterLaunch(image, N, "__profc_collatz"))
            .order(LITTLE_ENDIAN)
            .asLongBuffer();
    return IntStream.range(0, words.limit()).mapToObj(words::get).toList();
  }

  private static void assertExactCoverage(Path image) {
    assertThat(counters(image)).containsExactly(LANES, (long) N, STEPS);
  }

  @Test
  void countsForPgo() throws IOException {
    Path image = Fixtures.compile("pgo.co", CompileRequest.of(KERNELS, Mode.PGO, "gfx1100"));
    assertThat(counters(image)).containsExactlyInAnyOrder(LANES, (long) N, STEPS);
  }

  @Test
  void runsUnoptimisedCodeWithDebugInformation() throws IOException {
    assertExactCoverage(Fixtures.compile("debug.co", COVERAGE.withClangFlags("-O0", "-g")));
  }

  @Test
  void runsCodeFromClang22() throws IOException {
    KernelCompiler clang22 = KernelCompiler.using(Toolchain.llvm22("clang"));
    assertExactCoverage(
        HostCopy.compile(Fixtures.MOCK, clang22, COVERAGE, FOLDER.resolve("clang22.co")));
  }

  @Test
  void countsOnlySampledWorkgroups() throws IOException {
    assertThat(counters(Fixtures.compile("sampled.co", COVERAGE.withSamplingBits(1))))
        .containsExactly(64L, 48L, collatzSteps(1, 32) + collatzSteps(65, N));
  }

  @Test
  void clearsTheBytesOfCoveredRegions() throws IOException {
    CompileRequest request = COVERAGE.withClangFlags("-mllvm", "-enable-single-byte-coverage=true");
    byte[] flags = bytesAfterLaunch(Fixtures.compile("bytes.co", request), 1, "__profc_collatz");
    // The number 1 takes no step, so the loop's body stays uncovered.
    assertThat(flags).startsWith(0, 0, 0xFF);
  }

  @Test
  void translatesAnAddressThatFollowsAStringInAConstant() throws IOException {
    Path source =
        Files.writeString(
            FOLDER.resolve("named.hip"),
            """
            #include <hip/hip_runtime.h>
            __device__ int first, second;
            struct Named { char name[4]; int *value; };
            extern "C" __global__ void collatz(int *out, int n) {
              const Named table[] = {{"one", &first}, {"two", &second}};
              *table[n].value = table[n].name[1];
            }
            """);
    CompileRequest request = CompileRequest.of(source, Mode.PLAIN, "gfx1100");

    assertThat(bytesAfterLaunch(Fixtures.compile("named.co", request), 1, "second"))
        .containsExactly('w', 0, 0, 0);
  }

  @Test
  void setsMcdcBitsAcrossSources() throws IOException {
    Path caller =
        Files.writeString(
            FOLDER.resolve("caller.hip"),
            """
            #include <hip/hip_runtime.h>
            extern "C" __device__ int both(int i, int n);
            extern "C" __global__ void collatz(int *out, int n) { *out = both(threadIdx.x, n); }
            """);
    Path callee =
        Files.writeString(
            FOLDER.resolve("callee.hip"),
            """
            #include <hip/hip_runtime.h>
            __device__ int unused;
            extern "C" __device__ int both(int i, int n) { return i < n && i > 0; }
            """);
    CompileRequest request =
        CompileRequest.of(List.of(caller, callee), Mode.COVERAGE, "gfx1100")
            .withClangFlags("-fcoverage-mcdc");
    Path image = Fixtures.compile("mcdc.co", request);
    // Of the three ways through the condition, "both true" needs n > 1.
    assertThat(Integer.bitCount(bytesAfterLaunch(image, 1, "__profbm_both")[0])).isEqualTo(2);
    assertThat(Integer.bitCount(bytesAfterLaunch(image, 2, "__profbm_both")[0])).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void findsTheCopyOfAStrippedEntryInACompressedBundle(int version) throws IOException {
    String target = "hipv4-amdgcn-amd-amdhsa--gfx1100";
    Path entry = FOLDER.resolve("entry.elf");
    Path bundle = FOLDER.resolve("compressed.co");
    Path bundler = Toolchain.llvm22("clang-offload-bundler");
    Command.of(bundler, "--type=o", "--unbundle", "--targets=" + target)
        .with("--input=" + Fixtures.COVERAGE, "--output=" + entry)
        .succeed();
    Command.of(Toolchain.llvm22("llvm-strip"), entry).succeed();
    Path junk = Files.writeString(FOLDER.resolve("junk"), "not for this device");
    Command.of(bundler, "--type=bc", "--compress", "--output=" + bundle)
        .with(
            "--targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx11-generic,"
                + target)
        .with("--input=" + junk, "--input=" + junk, "--input=" + entry)
        .env("COMPRESSED_BUNDLE_FORMAT_VERSION", version)
        .succeed();
    assertThat(Files.readAllBytes(bundle)).startsWith('C', 'C', 'O', 'B', version);
    assertExactCoverage(bundle);
  }

  @Test
  void refusesAFileWithNoCodeObject() {
    assertThatThrownBy(() -> HostCopy.build(Fixtures.MOCK, KERNELS, List.of()))
        .hasMessageContaining("holds no amdgcn code object");
  }
}
