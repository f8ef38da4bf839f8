package dev.offloadprof.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What real compilers write is rewritten into what the real assembler takes. */
class CompilersTest {
  private static final Path KERNELS = Toolchain.inProject("device-tests/suite/src/test/kernels");
  private static final String GPU = "sm_90";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "awkward.cu, -arch=sm_75, false",
    "awkward.cu, -arch=sm_90 -lineinfo, false",
    "awkward.cu, -G, false",
    "awkward.cu, -G, true",
    "demanding.cu, -arch=sm_80, false",
    "demanding.cu, -G, true",
    "cub_sum.cu, -arch=sm_90 -lineinfo, false"
  })
  void nvccsPtxKeepsItsKernelsAndTheirOccupancy(String source, String flags, boolean coverage)
      throws IOException {
    check(
        CudaToolkit.ptx(
            KERNELS.resolve(source), folder.resolve("plain.ptx"), List.of(flags.split(" "))),
        coverage);
  }

  @ParameterizedTest
  @CsvSource({"-O2, false", "-O2 -gline-tables-only, false", "-O0 -g, true"})
  void soDoesClangs(String flags, boolean coverage) throws IOException {
    Path ptx = folder.resolve("plain.ptx");
    Command.of(
            Toolchain.clang23(), "-x", "cuda", "--cuda-device-only", "--offload-arch=sm_80", "-S")
        .with(
            "-nogpuinc",
            "-nogpulib",
            List.of(flags.split(" ")),
            KERNELS.resolve("lines.cu"),
            "-o",
            ptx)
        .with(
            "-include",
            Toolchain.inProject("instrument/clang/src/main/c/no-sdk/offloadprof_kernel.h"))
        .succeed();

    check(ptx, coverage);
  }

  private void check(Path ptx, boolean coverage) throws IOException {
    Map<String, Integer> before = CudaToolkit.assemble(ptx, GPU);
    RewriteRequest request = coverage ? RewriteRequest.COVERAGE : RewriteRequest.PROFILE;
    byte[] rewritten =
        PtxRewriter.of(Files.readAllBytes(ptx)).rewrite(request.withRegisters(before));

    Map<String, Integer> after =
        CudaToolkit.assemble(Files.write(folder.resolve("new.ptx"), rewritten), GPU);
    assertThat(after).containsOnlyKeys(before.keySet());
    after.forEach(
        (kernel, registers) ->
            assertThat(warpsThatFit(registers))
                .as(kernel)
                .isGreaterThanOrEqualTo(warpsThatFit(before.get(kernel))));
  }

  /** On each of a multiprocessor's four schedulers, whose 16,384 registers go out in 256s. */
  private static int warpsThatFit(int registers) {
    return Math.min(16, 16_384 / ((registers * 32 + 255) / 256 * 256));
  }

  @Test
  void aDebugBuildReservesNoMoreBarriersThanTheBuildThatItReplaces() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("barriers.cu"),
            """
            static __device__ int count(int id, int x) {
              int n;
              asm volatile("{.reg .pred p; setp.ne.s32 p, %2, 0; bar.red.popc.u32 %0, %1, 32, !p;}"
                           : "=r"(n) : "r"(id), "r"(x));
              return n;
            }
            __global__ void meet(int *x) {
              __barrier_sync(0);
              __syncwarp();
              __barrier_sync_count(2, 64);
              *x = __syncthreads_count(*x);
            }
            #ifdef __CUDACC_DEBUG__
            __global__ void counts(int *x) { *x = count(2, *x); }
            #endif
            """);
    byte[] optimised = Files.readAllBytes(CudaToolkit.ptx(source, folder.resolve("plain.ptx")));
    Path debug = CudaToolkit.ptx(source, folder.resolve("debug.ptx"), "-G");
    assertThat(CudaToolkit.tool("ptxas", "-v", debug).in(folder).succeed().err())
        .contains("used 16 barriers");

    Files.write(
        debug,
        PtxRewriter.ofDebugBuild(Files.readAllBytes(debug), optimised)
            .rewrite(RewriteRequest.COVERAGE));

    assertThat(CudaToolkit.tool("ptxas", "-v", debug).in(folder).succeed().err())
        .contains("used 3 barriers")
        .doesNotContain("used 16 barriers");
    assertThat(debug).content().containsPattern("bar.red.popc.u32 %r\\d+, 2, 32, !p;");
  }

  @Test
  void linkedModulesKeepTheirOwnCountersAndMaps() throws IOException {
    for (String name : List.of("caller", "callee")) {
      Path ptx =
          CudaToolkit.ptx(
              KERNELS.resolve(name + ".cu"), folder.resolve(name + ".ptx"), "-rdc=true");
      Files.write(ptx, PtxRewriter.of(Files.readAllBytes(ptx)).rewrite(RewriteRequest.PROFILE));
      CudaToolkit.tool("ptxas", "-c", "-arch=" + GPU, ptx, "-o", name + ".o").in(folder).succeed();
    }
    CudaToolkit.tool("nvlink", "-arch=" + GPU, "caller.o", "callee.o", "-o", "linked.cubin")
        .in(folder)
        .succeed();

    CodeObject linked = Images.read(folder.resolve("linked.cubin")).codeObjects().get(0);
    assertThat(linked.counterMaps())
        .flatExtracting(map -> map.functions())
        .extracting(CountedFunction::name)
        .containsExactlyInAnyOrder("odd_parts", "_Z8odd_parti");
    assertThat(linked.instrumentation().orElseThrow().functions()).hasSize(2);
    assertThat(linked.cubinKernels()).containsExactly("odd_parts");
  }

  @Test
  void aModuleThatFillsConstantMemoryStillAssembles() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("table.cu"),
            "__constant__ float table[16384]; __global__ void look(float *x) { *x = table[int(*x)]; }");

    check(CudaToolkit.ptx(source, folder.resolve("plain.ptx")), false);
  }

  @ParameterizedTest
  @CsvSource({
    "'-gencode=arch=compute_80,code=[sm_80,compute_80] -gencode=arch=compute_90,code=[sm_90,compute_90]', sm_90, sm_90",
    "'-gencode=arch=compute_80,code=[sm_80,compute_80] -gencode=arch=compute_90,code=[sm_90,compute_90]', sm_86, sm_80",
    "'-gencode=arch=compute_90,code=[sm_90,compute_90]', sm_120, sm_90",
    "'-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=compute_90', sm_80, no PTX for sm_80",
    "'-gencode=arch=compute_90a,code=sm_90a -gencode=arch=compute_90,code=compute_90', sm_90, code=compute_90a"
  })
  void aFatBinaryGivesThePtxOfTheCodeThatWouldRun(String flags, String gpu, String outcome)
      throws IOException {
    Path image = folder.resolve("kernels.fatbin");
    CudaToolkit.tool(
            "nvcc", "-fatbin", List.of(flags.split(" ")), KERNELS.resolve("lines.cu"), "-o", image)
        .succeed();

    String found;
    try {
      found = PtxChoice.standIn(Images.read(image), List.of(gpu)).architecture();
    } catch (CodeObjectException e) {
      found = "refused: " + e.getMessage();
    }
    assertThat(found).matches(outcome.startsWith("sm_") ? outcome : "refused: .*" + outcome + ".*");
  }
}
