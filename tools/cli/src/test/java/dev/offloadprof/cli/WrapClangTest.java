package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrapClangTest {
  private static final Path LANGUAGE =
      Toolchain.inProject("instrument/clang/src/main/c/no-sdk/offloadprof_kernel.h");
  private static final List<Object> NO_SDK =
      List.of("-nogpuinc", "-nogpulib", "--no-offload-new-driver", "-O2", "-include", LANGUAGE);

  private static final String KERNEL =
      """
      extern "C" __global__ void k(int *p, int n) {
        for (int i = 0; i < n; i++)
          if (p[i] > 0)
            p[i] = threadIdx.x;
      }
      void launch(int *p) { k<<<1, 1>>>(p, 1); }
      """;

  @TempDir Path folder;
  private Path temporary;

  @BeforeEach
  void makeTemporaryFolder() throws IOException {
    temporary = Files.createDirectory(folder.resolve("my tmp"));
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 23})
  void bothWaveSizesCountAndTheRestIsAsWithoutUs(int version) throws IOException {
    write(
        "k.hip", KERNEL + "static_assert(sizeof TEXT == 8, \"\");\n__device__ void f() { int a; }");
    write("flags", "--offload-arch=gfx1100 --offload-arch=gfx90a:xnack-");
    List<Object> command =
        List.of(
            clang(version), NO_SDK, "@flags", "-DTEXT=\"$a `\\\\';\"", "-Wall", "-MD", "-Wl,-s");
    Command.Result plain = Command.of(command, "-c", "k.hip").in(folder).succeed();
    String dependencies = Files.readString(folder.resolve("k.d"));
    Files.delete(folder.resolve("k.d"));

    Command.Result wrapped = wrap("--coverage", command, "-c", "k.hip").succeed();

    assertThat(plain.err()).contains("unused variable 'a'", "'linker' input unused");
    assertThat(wrapped).isEqualTo(plain);
    assertThat(folder.resolve("k.d")).hasContent(dependencies);
    assertThat(codeIn("k.o"))
        .extracting(code -> code.architecture().replace(":xnack-", ""))
        .containsExactlyInAnyOrder("gfx1100", "gfx90a");
    for (CodeObject code : codeIn("k.o")) {
      assertCounts(code, "k");
      assertThat(code.coverage()).isPresent();
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 20})
  void relocatableCodeIsCompiledAndLinkedInOneCommand(int version) throws IOException {
    write(
        "a.hip",
        "extern \"C\" __device__ int f(int);\nextern \"C\" __global__ void k(int *p) { *p = f(*p); }");
    write("b.hip", "extern \"C\" __device__ int f(int x) { return x > 0 ? x : 1 / x; }");

    wrap("--coverage", clang(version), NO_SDK, "--offload-arch=gfx1100", "-fgpu-rdc", "-fPIC")
        .with("-shared", "-no-hip-rt", "a.hip", "b.hip", "-o", "lib.so")
        .succeed();

    assertThat(codeIn("lib.so")).hasSize(1);
    assertCounts(codeIn("lib.so").get(0), "k", "f");
    assertThat(codeIn("lib.so").get(0).sourceChecksums())
        .anyMatch(line -> line.endsWith("a.hip"))
        .anyMatch(line -> line.endsWith("b.hip"));
  }

  @Test
  void countersDoNotCauseWarnings() throws IOException {
    write(
        "k.hip",
        """
        extern "C" __global__ void k(int *p, int n) {
        #pragma unroll 4
          for (int i = 0; i < n; i++)
            if (p[i] > 0)
              p[i + n] = 1;
        }
        """);

    Command.Result run = wrap(deviceOnly(20), "-Werror", "-S", "k.hip", "-o", "-").succeed();

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("__offloadprof_shards");
  }

  /** clang alone fails on a toolkit without cuRAND, as this one is. */
  @Test
  void cudaCountsInItsCubinAndDependsOnNoHeaderOfOurs() throws IOException {
    write("k.cu", KERNEL);
    Path cache = folder.resolve("my cache");

    wrap("--coverage", clang(23), "--offload-arch=sm_90", "-O2", "-c", "k.cu", "-MD", "-MP")
        .with("--cuda-path=" + CudaToolkit.home().resolve("targets/x86_64-linux"))
        .env("PATH", CudaToolkit.home().resolve("bin") + ":" + System.getenv("PATH"))
        .env("XDG_CACHE_HOME", cache)
        .succeed();

    assertThat(codeIn("k.o")).extracting(CodeObject::fileExtension).containsExactly("cubin");
    assertCounts(codeIn("k.o").get(0), "k");
    assertThat(cache).isDirectoryRecursivelyContaining("glob:**/curand_mtgp32_kernel.h");
    assertThat(folder.resolve("k.d"))
        .content()
        .contains("cuda_runtime.h:")
        .doesNotContain("my\\ cache");
  }

  @Test
  void aProfileOfAWrappedBuildOptimisesTheNext() throws IOException {
    write("k.hip", KERNEL);
    List<Object> toIr = List.of(deviceOnly(20), "-S", "-emit-llvm", "k.hip", "-o", "-");
    Matcher record =
        Pattern.compile(
                "(?s)@__profc_k = [^\\[]*\\[(\\d+) x.*@__profd_k = .*?\\{ i64 \\S+, i64 (\\d+),")
            .matcher(wrap("--pgo", toIr).succeed().out());
    assertThat(record.find()).isTrue();
    int counters = Integer.parseInt(record.group(1));
    write(
        "k.proftext",
        ":ir\nk\n%s\n%d\n%s".formatted(record.group(2), counters, "7\n".repeat(counters)));
    Command.of(Toolchain.llvm(20, "llvm-profdata"), "merge", "k.proftext", "-o", "k.profdata")
        .in(folder)
        .succeed();

    Command.Result use = wrap("--use", "k.profdata", toIr).succeed();

    assertThat(use.err()).isEmpty();
    assertThat(use.out()).contains("function_entry_count").doesNotContain("__profc_");
  }

  @Test
  void errorsAndOtherCommandsAreClangsOwn() throws IOException {
    write("bad.hip", "__global__ void k() { missing(); }\n");
    write("k.hip", KERNEL);
    write("host.cpp", "int f() { return 1; }\n");
    List<Object> hip = List.of(clang(20), NO_SDK, "--offload-arch=gfx1100");
    for (List<Object> command :
        List.<List<Object>>of(
            List.of(hip, "-c", "bad.hip"),
            List.of(hip, "-c", "--no-such-option", "k.hip"),
            List.of(hip, "-M", "k.hip"),
            List.of(clang(20), "-S", "host.cpp", "-o", "-"),
            List.of("sh", "-c", "echo \"$0\"; exit 3", "--help"))) {
      assertThat(wrap(command).run()).isEqualTo(Command.of(command).in(folder).run());
    }

    Command.Result link = wrap(hip, "k.hip", "-no-hip-rt", "-o", "program").run();
    assertThat(link.exitCode()).isEqualTo(1);
    assertThat(link.err()).contains("undefined", "clang++: error: linker command failed");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("bad.hip", "k.hip", "host.cpp", "my tmp");
  }

  @Test
  void saysWhatItCannotRun() {
    assertThat(wrap("no-such-compiler", "-c").run())
        .matches(
            run -> run.exitCode() == 2 && run.err().contains("no-such-compiler: cannot be run"));
    assertThat(Offloadprof.run("wrap", "--pgo", "--coverage", "clang").err())
        .contains("only one of");
  }

  @Test
  void aSignalReachesTheRunningToolAndLeavesNoOutput() throws Exception {
    write("k.hip", KERNEL);
    write(
        "ld",
        "#!/bin/sh\ntrap 'echo HUP > got; exit' HUP\necho half > program\necho started\nsleep 60 & wait");
    Files.setPosixFilePermissions(
        folder.resolve("ld"), PosixFilePermissions.fromString("rwx------"));
    // A JVM ignores a signal that its parent did.
    Process wrap =
        Offloadprof.inShell("exec env --default-signal \"$@\"", "wrap", clang(20), NO_SDK)
            .with(
                "--offload-arch=gfx1100",
                "--ld-path=" + folder.resolve("ld"),
                "k.hip",
                "-o",
                "program")
            .env("TMPDIR", temporary)
            .in(folder)
            .start();
    assertThat(wrap.inputReader(ISO_8859_1).readLine()).isEqualTo("started");

    Command.of("sh", "-c", "kill -s HUP " + wrap.pid()).succeed();

    assertThat(wrap.waitFor(30, TimeUnit.SECONDS)).isTrue();
    assertThat(wrap.exitValue()).isEqualTo(128 + 1);
    assertThat(folder.resolve("got")).hasContent("HUP");
    assertThat(folder.resolve("program")).doesNotExist();
    assertThat(temporary).isEmptyDirectory();
  }

  private static void assertCounts(CodeObject code, String... functions) throws IOException {
    Instrumentation counters = code.instrumentation().orElseThrow();
    assertThat(counters.shardControl()).isPresent();
    assertThat(counters.samplingBits()).hasValue(0);
    for (String function : functions) {
      assertThat(counters.functions())
          .filteredOn(each -> each.raw().nameRef() == ProfileNames.nameRef(function))
          .as(function)
          .hasSize(1);
    }
  }

  private static Path clang(int version) {
    return version == 23
        ? Toolchain.clang23().resolveSibling("clang++")
        : Toolchain.llvm(version, "clang++");
  }

  private static List<Object> deviceOnly(int version) {
    return List.of(clang(version), NO_SDK, "--offload-arch=gfx1100", "--offload-device-only");
  }

  private List<CodeObject> codeIn(String hostObject) throws IOException {
    List<CodeObject> code = new ArrayList<>();
    for (Image image : Images.embeddedIn(folder.resolve(hostObject))) {
      code.addAll(image.codeObjects());
    }
    return code;
  }

  private Command wrap(Object... words) {
    return Offloadprof.forked("wrap").with(words).in(folder).env("TMPDIR", temporary);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
