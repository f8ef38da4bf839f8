package dev.offloadprof.mock;

import static dev.offloadprof.mock.Fixtures.FOLDER;
import static dev.offloadprof.mock.Fixtures.MOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program from clang's own host-and-device build, linked with LLVM's own collector. */
class StaticCodeTest {
  private static final Path PROGRAM = FOLDER.resolve("static_program");

  @TempDir Path profiles;

  @BeforeAll
  static void build() throws IOException {
    Path source = Fixtures.SOURCES.resolve("static_program.hip");
    List<String> flags =
        KernelCompiler.find().flags(CompileRequest.of(source, Mode.PLAIN, "gfx1100"));
    List<Object> clang = List.of(Toolchain.clang23(), "-O2", flags, "-fprofile-generate", source);
    Command.of(clang, "--no-offload-new-driver", "-no-hip-rt", "-o", PROGRAM)
        .with("-L", FOLDER, "-l:libamdhip64.so.6", "-lmockgpu", "-Wl,-rpath," + FOLDER)
        .with("-lclang_rt.profile_rocm-x86_64", "-L", runtimeLibraries(), "-ldl", "-pthread")
        .succeed();
    String ir =
        Command.of(clang, "--offload-device-only", "-S", "-emit-llvm", "-o", "-").succeed().out();
    HostCopy.build(MOCK.withUnversionedHip(), PROGRAM, List.of(ir));
  }

  private static String runtimeLibraries() {
    return Command.of(Toolchain.clang23(), "-print-resource-dir").succeed().out().strip()
        + "/lib/linux";
  }

  private Command program() {
    return Command.of(PROGRAM)
        .env("MOCK_GPU_HIP_DEVICES", "gfx1100,gfx1100")
        .env("LLVM_PROFILE_FILE", profiles.resolve("app.profraw"));
  }

  @Test
  void loadsAtFirstLaunchAndServesLlvmsCollector() throws IOException {
    long steps = Fixtures.collatzSteps(1, 40);
    assertThat(program().succeed().out().lines())
        .containsExactly("resident 0", "resident 1", "steps " + steps);
    try (Stream<Path> files = Files.list(profiles)) {
      List<Long> counts =
          files
              .filter(file -> file.getFileName().toString().startsWith("gfx1100"))
              .flatMap(file -> Llvm23.read(file).stream())
              .filter(function -> function.name().equals("collatz"))
              .flatMap(function -> function.counts().stream())
              .toList();
      assertThat(counts).containsExactlyInAnyOrder(64L, 40L, steps);
    }
  }

  @Test
  void abortsOnAShadowThatTheCodeObjectLacks() {
    Command.Result result = program().with("look-up").run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("Cannot find Symbol with name: only_on_host");
  }
}
