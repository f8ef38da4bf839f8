package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelCompilerTest {
  private static final String KERNEL =
      """
      static __device__ __attribute__((noinline)) int pick(int x) { return x > 3 && x < 9 ? x : 1; }
      extern "C" __global__ void kernel(int *out, int n) {
        for (int i = 0; i < n; i++)
          atomicAdd(out + threadIdx.x, pick(i));
      }
      """;

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();
  private KernelCompiler compiler;
  private Path source;
  private Path output;

  @BeforeEach
  void writeSource() throws IOException {
    compiler = KernelCompiler.using(Toolchain.clang23()).onDiagnostics(warnings::add);
    source = Files.writeString(folder.resolve("my-kernels; v1.hip"), KERNEL);
    output = folder.resolve("image");
  }

  @Test
  void bundlesSeveralArchitectures() throws IOException {
    assertThat(compile(request(Mode.PGO, "gfx1100", "gfx90a:xnack-")))
        .startsWith("__CLANG_OFFLOAD_BUNDLE__")
        .contains("amdhsa--gfx1100", "amdhsa--gfx90a:xnack-", "__offloadprof_shards");
    assertThat(warnings).isEmpty();
  }

  @Test
  void countersTakeNoRegistersThatALaunchNeeds() throws IOException {
    Files.writeString(
        source,
        """
        static __device__ __attribute__((noinline)) int grid() { int x; asm volatile("mov.u32 %0, %%envreg1;" : "=r"(x)); return x; }
        extern "C" __global__ void any(int *out) { *out = 1; }
        extern "C" __global__ void __attribute__((launch_bounds(128))) bounded(int *out) { *out = 1; }
        extern "C" __global__ void cooperative(int *out) { *out = grid(); }
        """);

    assertThat(
            Pattern.compile("\\.entry (\\w+)\\([^)]*\\)\\s+(\\.max\\w+ \\d+)")
                .matcher(compile(request(Mode.COVERAGE, "sm_70")))
                .results())
        .extracting(kernel -> kernel.group(1) + kernel.group(2))
        .containsExactly("any.maxntid 1024", "bounded.maxntid 128", "cooperative.maxnreg 32");
  }

  @Test
  void namesAndStringsThatLookLikeCodeChangeNothing() throws IOException {
    Files.writeString(
        source,
        """
        __device__ char message[] = "see @__profc_a.b,+ptx1,";
        __device__ __attribute__((noinline)) int envreg(int i) { return message[i]; }
        extern "C" __global__ void kernel(int *out) { *out = envreg(*out); }
        """);

    assertThat(compile(request(Mode.PGO, "sm_70")))
        .contains(".version 6.3", ".maxntid 1024")
        .doesNotContain(".maxnreg");
  }

  @Test
  void ptxHasLegalNamesAndNeedsNothingFromOutside() throws IOException {
    String ptx = compile(request(Mode.COVERAGE, "sm_70").withSamplingBits(2));

    assertThat(Pattern.compile("__(prof|llvm_prf)[^\\s\\[\\]),;+]*").matcher(ptx).results())
        .isNotEmpty()
        .allMatch(symbol -> symbol.group().matches("[\\w$]+"));
    assertThat(ptx)
        .contains("_packed_bitmaps_", "__offloadprof_sampling_bits = 2")
        .doesNotContain(".extern", "init_array");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-O0", "-O2"})
  void instrumentsATemplateKernelForNvidia(String level) throws IOException {
    Path second =
        Files.writeString(
            folder.resolve("template.cu"),
            """
        template <int N> __global__ void fill(int *out) { *out = N; }
        template __global__ void fill<3>(int *);
        """);

    CompileRequest request = CompileRequest.of(List.of(source, second), Mode.PGO, "sm_90");

    // The two kernels, and the function that one calls.
    assertThat(compile(request.withClangFlags("-nogpuinc", level)))
        .containsPattern(packedRecords(3))
        .doesNotContain(".extern");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx942", "sm_90"})
  void linksSeveralSources(String architecture) throws IOException {
    Path caller =
        Files.writeString(
            folder.resolve("caller.hip"),
            "__device__ int other(int); extern \"C\" __global__ void calls(int *p) { *p = other(*p); }");
    Path callee =
        Files.writeString(
            folder.resolve("callee.hip"), "__device__ int other(int x) { return 9 / x; }");
    CompileRequest request =
        CompileRequest.of(List.of(caller, callee, source), Mode.COVERAGE, architecture);

    String image = compile(request.withClangFlags("-nogpuinc", "-fgpu-rdc", "-flto"));

    if (architecture.equals("sm_90")) {
      // Four functions, and the probes of the two sources that have a kernel.
      assertThat(image).containsPattern(packedRecords(4 + 2));
    } else {
      assertThat(image).contains("__profc_calls", "__profc__Z5otheri", "__profc_kernel");
    }
  }

  /** HIP starts a thread and fills a heap for a kernel that has these arguments. */
  @ParameterizedTest
  @ValueSource(strings = {"gfx942", "gfx1100"})
  void countingAsksNothingMoreOfHip(String architecture) throws IOException {
    assertThat(compile(request(Mode.COVERAGE, architecture)))
        .contains(".kernarg_segment_size")
        .doesNotContain("hidden_hostcall_buffer", "hidden_heap");
  }

  /** NVIDIA's assembler takes time for each kernel times each global. */
  @Test
  void moreKernelsNeedNoMoreGlobals() throws IOException {
    Predicate<String> isGlobal = Pattern.compile("^(\\.\\w+ )?\\.global ").asPredicate();
    long forOne = compile(request(Mode.COVERAGE, "sm_90")).lines().filter(isGlobal).count();
    Files.writeString(
        source, KERNEL + "__global__ void more(int *out) { *out = *out && pick(1); }\n");

    assertThat(compile(request(Mode.COVERAGE, "sm_90")).lines().filter(isGlobal))
        .isNotEmpty()
        .hasSize((int) forOne);
  }

  private static String packedRecords(int count) {
    return "\\.b8 __offloadprof_packed_records_\\w+\\[" + 72 * count + "]";
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "sm_90"})
  void usesAProfileOfItsOwnInstrumentation(String architecture) throws IOException {
    Path profile = profileOfKernel(architecture);

    assertThat(compiler.instrumentedIr(request(Mode.use(profile), architecture)))
        .contains("function_entry_count", "branch_weights")
        .doesNotContain("__profc_");
    assertThat(warnings).isEmpty();
    assertThatThrownBy(() -> compile(request(Mode.use(source), architecture)))
        .hasMessageContaining("offloadprof merge");
  }

  @Test
  void aProfileKeepsACostlyOperationInItsBranch() throws IOException {
    Files.writeString(
        source,
        """
        extern "C" __global__ void kernel(float *out, float x, float y) {
          if (x > 0)
            y = ((__builtin_sqrtf(x) - y) * x + y) * y;
          *out = y;
        }
        """);

    assertThat(compile(request(Mode.use(profileOfKernel("sm_90", 1000, 1)), "sm_90")))
        .containsSubsequence("bra ", "sqrt.rn");
  }

  @ParameterizedTest
  @CsvSource({
    "gfx942, k.ptx, Name the output .hsaco",
    "sm_90, k.HSACO, Name the output .ptx",
    "sm_80 sm_90, k.ptx, Name the output .fatbin",
    "sm_80 sm_90, k.cubin, Name the output .fatbin",
    "gfx942, k.so, offloadprof wrap"
  })
  void refusesANameThatPromisesAnotherFormat(String architectures, String name, String remedy) {
    output = folder.resolve(name);

    assertThatThrownBy(() -> compile(request(Mode.PGO, architectures.split(" ", -1))))
        .hasMessageContaining(remedy);
    assertThat(output).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1100", "sm_90"})
  void saysWhenAProfileMatchesNothing(String architecture) throws IOException {
    Path profile = profileOfKernel(architecture);
    Files.writeString(source, KERNEL.replace("kernel", "renamed"));

    compile(request(Mode.use(profile), architecture));

    assertThat(warnings).singleElement().asString().contains(profile + " matches no function");
  }

  @Test
  void hostProfilesStayOffTheDevice() throws IOException {
    CompileRequest request =
        request(Mode.PLAIN, "gfx942")
            .withClangFlags(
                "-nogpuinc", "-fprofile-sample-use=missing", "-Xarch_host", "-fprofile-generate");

    assertThat(compile(request)).doesNotContain("__profc_");
    assertThat(warnings).singleElement().asString().contains("-fprofile-sample-use");
    assertThat(compiler.flags(request))
        .containsSequence("-Xarch_host", "-fprofile-sample-use=missing");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void flagsBuildHostAndDeviceCodeInOneStep(boolean coverage) throws IOException {
    Command.of(
            Toolchain.clang23(),
            compiler.flags(request(coverage ? Mode.COVERAGE : Mode.PGO, "gfx942")))
        .with("--no-offload-new-driver", "-O2", "-fPIC", "-c", source, "-o", output)
        .succeed();

    assertThat(Files.readString(output, ISO_8859_1))
        .contains(".hip_fatbin", "__profc_kernel", "__offloadprof_shards");
  }

  @Test
  void aFailureShowsClangsMessageAndKeepsTheOldImage() throws IOException {
    Files.writeString(output, "old");
    Files.writeString(source, "nonsense");

    assertThatThrownBy(() -> compile(request(Mode.PGO, "gfx942")))
        .isInstanceOf(CompileException.class)
        .hasMessageContaining("unknown type name 'nonsense'");
    assertThat(output).hasContent("old");
    assertThatThrownBy(() -> compiler.compile(request(Mode.PGO, "gfx942"), source))
        .hasMessageContaining("is a source");
    assertThatThrownBy(() -> compile(request(Mode.PGO, "gfx942").withClangFlags("-fsyntax-only")))
        .hasMessageContaining("Leave it out");
    assertThatThrownBy(() -> compile(request(Mode.PGO, "gfx942").withClangFlags("-MD")))
        .hasMessageContaining("No dependency file");
    assertThatThrownBy(() -> KernelCompiler.using(folder.resolve("none")))
        .hasMessageContaining("Install ROCm or clang 23");
  }

  /** An indexed profile with these first counts, and 77 for the rest. */
  private Path profileOfKernel(String architecture, long... first) throws IOException {
    Matcher record =
        Pattern.compile("@__profd_kernel = .*?\\{ i64 -?\\d+, i64 (\\d+),.*, i32 (\\d+), \\[3")
            .matcher(compiler.instrumentedIr(request(Mode.PGO, architecture)));
    assertThat(record.find()).isTrue();
    List<String> lines =
        new ArrayList<>(List.of(":ir", "kernel", record.group(1), record.group(2)));
    for (int i = 0; i < Integer.parseInt(record.group(2)); i++) {
      lines.add(Long.toString(i < first.length ? first[i] : 77));
    }
    Path text = Files.write(folder.resolve("text"), lines);
    Path profile = folder.resolve("profdata");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "-o", profile, text).succeed();
    return profile;
  }

  private CompileRequest request(Mode mode, String... architectures) {
    return CompileRequest.of(source, mode, architectures).withClangFlags("-nogpuinc");
  }

  private String compile(CompileRequest request) throws IOException {
    compiler.compile(request, output);
    return Files.readString(output, ISO_8859_1);
  }
}
