package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.CoveredFunction;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WrapNvccTest {
  /** Keeps N values alive through a loop with branches, so it takes more than N registers. */
  private static final String JUGGLE =
      """
      template <int N> __device__ __forceinline__ float juggle(float *p, int rounds) {
        float a[N], sum = 0;
        _Pragma("unroll") for (int i = 0; i < N; i++) a[i] = p[i * rounds];
        _Pragma("unroll 1") for (int round = 0; round < rounds; round++)
          _Pragma("unroll") for (int i = 0; i < N; i++) {
            a[i] = a[i] * a[(i + 7) % N] + 1;
            if (i % 6 == 0 && (round + i + threadIdx.x) % 3 == 0) a[i] += atomicAdd(p + i, 0);
          }
        _Pragma("unroll") for (int i = 0; i < N; i++) sum += a[i];
        return sum;
      }
      """;

  @TempDir Path folder;
  private Path temporary;

  @BeforeEach
  void makeTemporaryFolder() throws IOException {
    temporary = Files.createDirectory(folder.resolve("tmp"));
  }

  @Test
  void everyArchitectureCountsAndTheRestIsAsWithoutUs() throws IOException {
    write("a b.h", "#define STEP (FIRST + LAST)\n");
    write(
        "k.cu",
        """
        #include "a b.h"
        static_assert(sizeof TEXT == sizeof "a 'b' ;c", "");
        __global__ void k(int *p) { int unused; *p += STEP; }
        int main() { k<<<1, 1>>>(nullptr); }
        """);
    write(
        "flags",
        "--threads 2 -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=compute_90");
    List<String> arguments =
        List.of(
            "--options-file",
            "flags",
            "-DTEXT=\"a 'b' ;c\"",
            "-MD",
            "-MF",
            "k.d",
            "k.cu",
            "-o",
            "k");
    Command.Result plain = nvcc(arguments).succeed();
    String dependencies = Files.readString(folder.resolve("k.d"));
    Files.delete(folder.resolve("k.d"));

    Command.Result wrapped = wrap("nvcc", arguments).succeed();

    assertThat(plain.err()).contains("unused");
    assertThat(wrapped).isEqualTo(plain);
    assertThat(folder.resolve("k.d")).hasContent(dependencies);
    assertThat(countingCodeIn("k"))
        .extracting(code -> code.architecture() + " " + code.fileExtension())
        .containsExactlyInAnyOrder("sm_80 cubin", "sm_90 ptx");
    for (CodeObject code : countingCodeIn("k")) {
      CounterMap map = code.counterMaps().get(0);
      assertThat(map.functions()).extracting(CountedFunction::name).containsExactly("_Z1kPi");
      assertThat(map.files()).extracting(SourceFile::name).containsExactly(folder + "/k.cu");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void coverageStaysWithinTheOptimisedBuildsRegisters() throws IOException {
    write(
        "k.cu",
        JUGGLE
            + """
            extern "C" __global__ void k(float *p, int n) { *p = juggle<48>(p, n); }
            #line 1 "/usr/include/library.h"
            extern "C" __global__ void not_counted(float *p) { *p = 1; }
            """);
    Command.Result plain = nvcc("-cubin", "-arch=sm_90", "-Xptxas=-v", "k.cu").succeed();
    assertThat(plain.err()).containsPattern("Used (5[7-9]|6[0-4]) registers");

    Command.Result wrapped = wrap("--coverage", "nvcc", "-ptx", "-arch=sm_90", "k.cu").succeed();

    assertThat(wrapped.err()).isEmpty();
    assertThat(
            Images.read(folder.resolve("k.ptx"))
                .codeObjects()
                .get(0)
                .counterMaps()
                .get(0)
                .functions())
        .isNotEmpty()
        .allMatch(CoveredFunction.class::isInstance);
    assertThat(folder.resolve("k.ptx")).content(ISO_8859_1).contains(".maxnreg 64", ".maxnreg 32");
    assertThat(CudaToolkit.assemble(folder.resolve("k.ptx"), "sm_90").get("k")).isBetween(1, 64);
  }

  @Test
  void separatelyCompiledCodeLinksAndStillFits() throws IOException {
    write(
        "callers.cu",
        """
        __device__ float ours(float *, int), prebuilt(float *, int);
        extern "C" __global__ void calls_ours(float *p, int n) { *p = ours(p, n); }
        extern "C" __global__ void calls_prebuilt(float *p, int n) { *p = prebuilt(p, n); }
        """);
    write(
        "ours.cu", JUGGLE + "__device__ float ours(float *p, int n) { return juggle<14>(p, n); }");
    write(
        "prebuilt.cu",
        JUGGLE + "__device__ float prebuilt(float *p, int n) { return juggle<60>(p, n); }");
    write("twice.h", "template <int N> __global__ void twice(int *p) { *p = N; }\n");
    write("one.cu", "#include \"twice.h\"\ntemplate __global__ void twice<1>(int *);\n");
    List<String> compile = List.of("-cubin", "-rdc=true", "-arch=sm_90");
    nvcc(compile, "callers.cu", "ours.cu", "prebuilt.cu").succeed();
    Map<String, Integer> before = link("callers.cubin", "ours.cubin", "prebuilt.cubin");

    wrap("nvcc", compile, "callers.cu", "ours.cu", "one.cu").succeed();
    Files.copy(folder.resolve("one.cubin"), folder.resolve("other.cubin"));
    Map<String, Integer> after =
        link("callers.cubin", "ours.cubin", "prebuilt.cubin", "one.cubin", "other.cubin");

    assertThat(before.get("calls_prebuilt"))
        .isGreaterThan(64)
        .isEqualTo(after.get("calls_prebuilt"));
    assertThat(after.get("calls_ours")).isLessThanOrEqualTo(Math.max(32, before.get("calls_ours")));
    assertThat(Images.read(folder.resolve("linked.cubin")).codeObjects().get(0).counterMaps())
        .flatExtracting(CounterMap::functions)
        .extracting(CountedFunction::name)
        .containsExactlyInAnyOrder(
            "calls_ours", "calls_prebuilt", "_Z4oursPfi", "_Z5twiceILi1EEvPi");
  }

  @Test
  void errorsAndOtherCommandsAreNvccsOwn() throws IOException {
    write("bad.cu", "__global__ void k() { missing(); }\n");
    for (List<String> arguments :
        List.of(List.of("-cubin", "bad.cu"), List.of("--version"), List.of("--no-such-option"))) {
      assertThat(wrap("nvcc", arguments).run()).isEqualTo(nvcc(arguments).run());
    }
    assertThat(folder.resolve("bad.cubin")).doesNotExist();
  }

  @Test
  void saysWhatNvccCannotDo() throws IOException {
    write("k.cu", "__global__ void k(int *p) { *p = 1; }\n");

    Command.Result pgo = wrap("--pgo", "nvcc", "-c", "k.cu").run();
    Command.Result lto = wrap("nvcc", "-fatbin", "-rdc=true", "-arch=lto_90", "k.cu").succeed();

    assertThat(pgo.exitCode()).isEqualTo(2);
    assertThat(pgo.err()).contains("nvcc cannot optimise with a profile", "clang");
    assertThat(folder.resolve("k.o")).doesNotExist();
    assertThat(lto.err()).contains("the kernels of k.cu do not count", "-dlto");
  }

  /** Returns the registers of each kernel. */
  private Map<String, Integer> link(Object... cubins) {
    Command nvlink = CudaToolkit.tool("nvlink", "-v", "-arch=sm_90", "-o", "linked.cubin");
    Map<String, Integer> registers = new TreeMap<>();
    Pattern.compile("for '(\\w+)':\\n.*used (\\d+) registers")
        .matcher(nvlink.with(cubins).in(folder).succeed().err())
        .results()
        .forEach(use -> registers.put(use.group(1), Integer.valueOf(use.group(2))));
    return registers;
  }

  private List<CodeObject> countingCodeIn(String hostObject) throws IOException {
    List<CodeObject> code = new ArrayList<>();
    for (Image image : Images.embeddedIn(folder.resolve(hostObject))) {
      for (CodeObject each : image.codeObjects()) {
        if (!each.counterMaps().isEmpty()) {
          code.add(each);
        }
      }
    }
    return code;
  }

  private Command nvcc(Object... arguments) {
    return inBuild(CudaToolkit.tool("nvcc", arguments));
  }

  private Command inBuild(Command command) {
    return command
        .in(folder)
        .env("NVCC_PREPEND_FLAGS", "-DFIRST=1 -m64")
        .env("NVCC_APPEND_FLAGS", "-DLAST=2");
  }

  private Command wrap(Object... words) {
    return inBuild(Offloadprof.forked("wrap").with(words))
        .env("TMPDIR", temporary)
        .env("PATH", CudaToolkit.home().resolve("bin") + ":" + System.getenv("PATH"));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
