package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds with the real CUDA toolkit, which here has no cuRAND, and with a stand-in for HIP 6. */
class SdkTest {
  private static final String KERNEL = "extern \"C\" __global__ void k(int *out) { *out = 1; }\n";

  private final String toolkit = "--cuda-path=" + CudaToolkit.home();

  @TempDir Path folder;

  private String compile(CompileRequest request, String name) throws IOException {
    KernelCompiler.using(Toolchain.clang23()).compile(request, folder.resolve(name));
    return Files.readString(folder.resolve(name), ISO_8859_1);
  }

  @Test
  void roundsAsNvccDoes() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.cu"),
            """
            #include <cuda/std/cstdint>
            __global__ void root(float *p) { *p = sqrtf(*p); }
            __global__ void wideRoot(double *p) { *p = sqrt(*p); }
            __global__ void quotient(float *p) { *p /= p[1]; }
            __global__ void reciprocal(float *p) { *p = 1 / *p; }
            __global__ void sum(float *p) { *p += p[1]; }
            __global__ void fused(float *p) { *p = *p * p[1] + p[2]; }
            __global__ void apart(float *p) { *p = __fadd_rn(__fmul_rn(*p, p[1]), p[2]); }
            """);
    Path theirs = CudaToolkit.ptx(source, folder.resolve("nvcc.ptx"), "-arch=sm_90");

    String ours =
        compile(CompileRequest.of(source, Mode.PLAIN, "sm_90").withClangFlags(toolkit), "k.ptx");

    assertThat(arithmetic(ours)).hasSize(8).isEqualTo(arithmetic(Files.readString(theirs)));
  }

  private static List<String> arithmetic(String ptx) {
    return Pattern.compile("\\b(sqrt|div|rcp|add|mul|fma)\\.[a-z.]*f(32|64)")
        .matcher(ptx)
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Test
  void aClangThatWouldRoundOtherwiseIsRefused() throws IOException {
    CompileRequest request =
        CompileRequest.of(Files.writeString(folder.resolve("k.cu"), KERNEL), Mode.PLAIN, "sm_80")
            .withClangFlags(toolkit);

    assertThatThrownBy(
            () -> KernelCompiler.using(Toolchain.llvm(20, "clang")).instrumentedIr(request))
        .hasMessageContainingAll("sqrtf", "clang 23");
  }

  @Test
  void writesWhatTheNameSaysFromAnyPath() throws IOException {
    Path source = Files.createDirectory(folder.resolve("my kernels")).resolve("k, v1.cc");
    // So the name goes beyond ASCII in any locale.
    Files.writeString(source, "#line 1 \"données/é.cc\"\n" + KERNEL);
    String[] flags = {"-nogpuinc", "-g", toolkit};

    String cubin =
        compile(CompileRequest.of(source, Mode.PGO, "sm_90").withClangFlags(flags), "k.cubin");
    String fatBinary =
        compile(CompileRequest.of(source, Mode.PGO, "sm_80", "sm_90").withClangFlags(flags), "k");

    assertThat(cubin).startsWith("\177ELF").contains("__offloadprof_packed_counters_");
    assertThat(fatBinary).startsWith("P\u00edU\u00ba").contains(".target sm_80", ".target sm_90");
    assertThat(fatBinary.split("\177ELF", -1)).hasSize(1 + 2);
  }

  @Test
  void hip6GetsEachWaveSizeAndItsFunctionsFromClang23() throws IOException {
    Path hip = Files.createDirectories(folder.resolve("rocm/include/hip"));
    Files.writeString(hip.resolve("hip_version.h"), "#define HIP_VERSION_MAJOR 6\n");
    Files.writeString(
        hip.resolve("hip_runtime.h"),
        """
        static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;
        inline __device__ int __double2int_rd(double x) { return __ocml_floor_f64(x); }
        """);
    Files.writeString(
        Files.createDirectories(folder.resolve("rocm/share/hip")).resolve("version"),
        "HIP_VERSION_MAJOR=6\nHIP_VERSION_MINOR=2\nHIP_VERSION_PATCH=0\n");
    // It includes nothing, as a source that was written for nvcc or hiprtc need not.
    Path source =
        Files.writeString(
            folder.resolve("k.hip"),
            """
            template <int size> __global__ void wave(int *out) { *out = size; }
            template __global__ void wave<warpSize>(int *);
            """);
    CompileRequest request =
        CompileRequest.of(source, Mode.PLAIN, "gfx1100", "gfx90a")
            .withClangFlags("--rocm-path=" + folder.resolve("rocm"), "-nogpulib");

    assertThat(compile(request, "k.hsaco")).containsSubsequence("waveILi32E", "waveILi64E");
  }
}
