package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the compilers of ROCm's releases build. The suite's {@code CompilersTest} runs it. */
class OlderClangTest {
  private static final String SHARED =
      """
      inline __device__ __attribute__((noinline)) int inlined(int x) { return x & 1 ? x : 3; }
      __device__ __attribute__((weak)) int weak(int x) { return x > 2 ? x : 5; }
      static __device__ __attribute__((noinline)) int local(int x) { return x > 3 && x < 9 ? x : 1; }
      extern "C" __global__ void NAME(int *out, int n) {
        for (int i = 0; i < n; i++)
          out[threadIdx.x] += inlined(i) + weak(i) + local(i);
      }
      """;

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();
  private Path source;

  @BeforeEach
  void writeSource() throws IOException {
    source = Files.writeString(folder.resolve("k.hip"), SHARED);
  }

  private static Path clang(int release) {
    return release == 22 ? Toolchain.llvm22("clang") : Toolchain.llvm(release, "clang");
  }

  private KernelCompiler compiler(int release) throws IOException {
    return KernelCompiler.using(clang(release)).onDiagnostics(warnings::add);
  }

  private CompileRequest request(Mode mode, String... architectures) {
    return CompileRequest.of(source, mode, architectures).withClangFlags("-nogpuinc");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20, 22})
  void everyIncrementBecomesACallOfTheRuntime(int release) throws IOException {
    // The runtime picks a shard by the workgroup's number, which the kernel itself never reads.
    assertThat(compiler(release).instrumentedIr(request(Mode.PGO, "gfx942")))
        .containsPattern("call void @__llvm_profile_instrument_gpu\\(.*@__profc_NAME")
        .doesNotContainPattern("(atomicrmw|load|store) .*@__profc_")
        .doesNotContain("amdgpu-no-workgroup-id", "@__llvm_profile_init");
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20, 22})
  void unitsThatWereRewrittenApartLink(int release) throws IOException {
    Clang clang = Clang.at(clang(release));
    DeviceSources sources = DeviceSources.unpack(folder.resolve("include"));
    CompileRequest request = request(Mode.COVERAGE, "gfx1100");
    List<Path> objects = new ArrayList<>();
    for (String name : List.of("first", "second")) {
      Path unit = Files.createDirectory(folder.resolve(name));
      DeviceStep step = new DeviceStep(clang, request, "gfx1100", sources, unit);
      String ir =
          Command.of(clang(release), "-x", "hip", "--offload-arch=gfx1100", "-O2", "-fgpu-rdc")
              .with(Sdk.find(clang, request, sources).flags("gfx1100"), step.frontEndFlags())
              .with("--offload-device-only", "-S", "-emit-llvm", "-o", "-", "-DNAME=" + name)
              .with(Files.copy(source, unit.resolve("k.hip")))
              .succeed()
              .out();
      DeviceStep.Rewritten code = step.rewrite(new IrModule(ir), true);
      objects.add(unit.resolve("k.o"));
      clang.run("build", code.target(), code.passes(), code.ir(), "-c", "-o", unit.resolve("k.o"));
    }

    Path linked = folder.resolve("linked");
    clang.runTool("ld.lld", "link", "-shared", "--no-undefined", objects, "-o", linked);

    assertThat(Files.readString(linked, ISO_8859_1)).contains("__profd_first", "__profd_second");
  }

  @Test
  void saysOnceThatThereIsNoMcdc() throws IOException {
    Path second = Files.writeString(folder.resolve("b.hip"), SHARED.replace("NAME", "second"));
    CompileRequest request =
        CompileRequest.of(List.of(source, second), Mode.COVERAGE, "gfx1100", "gfx90a");

    compiler(17).compile(request.withClangFlags("-nogpuinc"), folder.resolve("image"));

    assertThat(warnings).singleElement().asString().contains("has no MC/DC");
  }

  @Test
  void theVersionThatACompilerClaimsDecidesNothing() throws IOException {
    Path snapshot =
        Files.writeString(
            folder.resolve("amdclang"),
            """
            #!/bin/sh
            [ "$1" != --version ] || exec echo AMD clang version 23.0.0git
            exec '%s' "$@"
            """
                .formatted(clang(17)));
    assertThat(snapshot.toFile().setExecutable(true)).isTrue();

    assertThat(KernelCompiler.using(snapshot).instrumentedIr(request(Mode.COVERAGE, "gfx942")))
        .containsPattern("@__llvm_profile_raw_version = .* i64 8\n")
        .contains("call void @__llvm_profile_instrument_gpu(");
  }

  @Test
  void aProfileOfANewerVersionIsConverted() throws IOException {
    Files.writeString(source, "extern \"C\" __global__ void k(int *out) { *out = 1; }");
    // With no branch, the front end's hash is 0.
    Path text = Files.write(folder.resolve("text"), List.of("k", "0", "1", "4321"));
    Path profile = folder.resolve("profdata");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "-o", profile, text).succeed();

    assertThat(compiler(17).instrumentedIr(request(Mode.use(profile), "gfx942")))
        .contains("\"function_entry_count\", i64 4321");
    assertThat(warnings).isEmpty();
  }

  @Test
  void whatItCannotDoIsRefusedWithTheRemedy() {
    assertThatThrownBy(() -> compiler(22).instrumentedIr(request(Mode.PGO, "sm_90")))
        .hasMessageContainingAll("cannot instrument NVIDIA", "clang 23");
    assertThatThrownBy(() -> compiler(17).instrumentedIr(request(Mode.PGO, "gfx1201")))
        .hasMessageContaining("could not compile for gfx1201");
    assertThatThrownBy(() -> compiler(20).flags(request(Mode.PGO, "gfx942")))
        .hasMessageContaining("offloadprof wrap");
    assertThatThrownBy(() -> compiler(22).flags(request(Mode.PGO, "gfx942").withSamplingBits(1)))
        .hasMessageContaining("cannot sample");
  }
}
