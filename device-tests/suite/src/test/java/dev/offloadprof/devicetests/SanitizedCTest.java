package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.mock.MockRuntimes;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Builds the library and the tests in native-stubs/hooks/src/test/c with ASan and UBSan, and runs
 * each.
 */
class SanitizedCTest {
  private static final Path MAIN = Toolchain.inProject("native-stubs/hooks/src/main/c");
  private static final Path TESTS = Toolchain.inProject("native-stubs/hooks/src/test/c");

  // UBSan's function check reads in front of code that other compilers made.
  private static final List<String> SANITIZE =
      List.of(
          "-O0",
          "-gline-tables-only",
          "-fsanitize=address,undefined",
          "-fno-sanitize=function",
          "-fno-sanitize-recover=all");

  @TempDir static Path folder;

  @TestFactory
  Stream<DynamicTest> c() throws IOException {
    buildLibraries();
    buildKernels();
    Path program = buildProgram();
    List<String> names = Command.of(program).succeed().out().lines().toList();
    assertThat(names).isNotEmpty();
    return names.stream()
        .map(name -> dynamicTest(name, () -> Command.of(program, name).in(folder).succeed()));
  }

  private static Path buildProgram() throws IOException {
    Path library = folder.resolve(NativeLibrary.NAME);
    Command.of(MAIN.resolve("build.sh"), library, SANITIZE, "-fvisibility=default").succeed();
    Path program = folder.resolve("tests");
    try (Stream<Path> files = Files.list(TESTS)) {
      clang(SANITIZE, "-I", MAIN.resolve("runtime"), "-o", program)
          .with(files.filter(file -> file.toString().endsWith(".c")).sorted().toList())
          .with(library, "-Wl,-rpath," + folder)
          .succeed();
    }
    return program;
  }

  private static void buildLibraries() {
    library("vendor", "vendor.c");
    library("vendor-sysv", "vendor.c", "-Wl,--hash-style=sysv");
    library("client-lazy", "client.c", "./libvendor.so", "-Wl,-z,lazy");
    library("client-now", "client.c", "./libvendor.so", "-fno-plt", "-Wl,-z,now,-z,relro");
    library("impatient", "impatient.c");
    library("interposer", "interposer.c");
    library("shadows", "shadows.c");
  }

  private static void buildKernels() throws IOException {
    MockRuntimes mock = MockRuntimes.unpack(folder);
    for (String name : List.of("counting", "plain")) {
      Path source = TESTS.resolve("libraries/" + name + ".hip");
      compile(mock, source, "gfx1100", name + ".co");
      compile(mock, source, "sm_90", name + ".ptx");
    }
  }

  private static void compile(MockRuntimes mock, Path source, String architecture, String image)
      throws IOException {
    HostCopy.compile(
        mock,
        CompileRequest.of(source, new Mode.Plain(), architecture).withClangFlags("-nogpuinc"),
        folder.resolve(image));
  }

  private static void library(String name, String source, Object... flags) {
    clang("-shared", "-fPIC", "-o", "lib" + name + ".so", TESTS.resolve("libraries/" + source))
        .with(flags)
        .succeed();
  }

  private static Command clang(Object... arguments) {
    return Command.of(Toolchain.clang23(), "-D_GNU_SOURCE", "-Wall", "-Werror", "-fuse-ld=lld")
        .with(arguments)
        .in(folder);
  }
}
