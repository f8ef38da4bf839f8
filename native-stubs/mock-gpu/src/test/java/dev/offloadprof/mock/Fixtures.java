package dev.offloadprof.mock;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the tests share, built once: the mock, a build of it with sanitizers, and images. */
final class Fixtures {
  static final Path SOURCES = Toolchain.inProject("native-stubs/mock-gpu/src/test/c");
  static final Path KERNELS = SOURCES.resolve("kernels.hip");
  static final Path FOLDER;
  static final MockRuntimes MOCK;
  static final Path COVERAGE;
  static final Path PTX;

  // UBSan's function check reads in front of code that has no type information.
  private static final List<String> SANITIZE =
      List.of(
          "-fsanitize=address,undefined", "-fno-sanitize=function", "-fno-sanitize-recover=all");
  private static final Path SANITIZED =
      Toolchain.inProject("native-stubs/mock-gpu/target/sanitized");

  static {
    try {
      FOLDER = Files.createDirectories(SANITIZED.resolveSibling("fixtures"));
      MOCK = MockRuntimes.unpack(FOLDER);
      COVERAGE = compile("coverage.co", CompileRequest.of(KERNELS, Mode.COVERAGE, "gfx1100"));
      PTX =
          compile(
              "coverage.ptx",
              CompileRequest.of(KERNELS, Mode.COVERAGE, "sm_90").withClangFlags("-nogpuinc"));
      Path build = Toolchain.inProject("native-stubs/mock-gpu/src/main/c/build.sh");
      Command.of(build, SANITIZED, "-gline-tables-only", SANITIZE).succeed();
      for (String name : List.of("host-copies", "simulator")) {
        Files.deleteIfExists(SANITIZED.resolve(name));
        Files.createSymbolicLink(SANITIZED.resolve(name), FOLDER.resolve(name));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final Path HIP_BEHAVIOUR = sanitizedProgram("hip_behaviour");

  private Fixtures() {}

  static Path compile(String name, CompileRequest request) throws IOException {
    return HostCopy.compile(MOCK, request, FOLDER.resolve(name));
  }

  static Command hipBehaviour(String check, Object... arguments) {
    return Command.of(HIP_BEHAVIOUR, check).with(arguments);
  }

  static Path sanitizedProgram(String name) {
    return program(name, SANITIZED, SANITIZE);
  }

  static Path program(String name, Path libraries, List<String> flags) {
    Path program = libraries.resolve(name);
    Command.of(Toolchain.clang23(), "-std=gnu23", "-D_GNU_SOURCE", "-pthread", "-rdynamic", flags)
        .with(SOURCES.resolve(name + ".c"), "-o", program, "-L", libraries, "-lmockgpu")
        .with("-l:libamdhip64.so.6", "-l:libhsa-runtime64.so.1", "-l:libcuda.so.1")
        .with("-Wl,-rpath," + libraries)
        .succeed();
    return program;
  }

  /** How many steps the numbers from {@code first} to {@code last} take to reach 1. */
  static long collatzSteps(int first, int last) {
    long steps = 0;
    for (int start = first; start <= last; start++) {
      for (long value = start; value != 1; value = value % 2 == 1 ? 3 * value + 1 : value / 2) {
        steps++;
      }
    }
    return steps;
  }
}
