package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the real rewriting and the real runtime on simulated lanes. */
class SimulatedWaveTest {
  private static final Path RUNTIME = Toolchain.inProject("instrument/clang/src/main/c");
  private static final Path TEST = Toolchain.inProject("instrument/clang/src/test/c");

  @TempDir static Path folder;

  @BeforeAll
  static void build() throws IOException {
    String ir =
        clang("-O1", "-S", "-emit-llvm", "-o", "-", TEST.resolve("lanes_kernel.c"))
            .replaceAll(
                "(?m)^.*call void @__llvm_profile_instrument_gpu(\\(.*\\)).*$",
                "$0\n  call void @reference_count$1");
    ir += "declare void @reference_count(ptr, ptr, i64) #99\nattributes #99 = { willreturn }\n";
    assertThat(link("registers", ir, 16, "-O0"))
        .contains("call void @__offloadprof_tally_block", "call void @__offloadprof_tally_select")
        .contains("call void @__offloadprof_count_block", "call void @__offloadprof_count_select")
        .contains("call void @__llvm_profile_instrument_gpu");
    assertThat(link("memory", ir, 0, "-O0")).doesNotContain("call void @__offloadprof_tally");
    // The rewriter flushes before each call of a function that it knows nothing of.
    String withUnknownCalls =
        ir.replaceAll("(?m)^  call void @reference_count.*$", "$0\n  call void @getpid()");
    link("flushing", withUnknownCalls + "declare void @getpid()\n", 16, "-O0");
    link("sanitized", ir, 16, "-fsanitize=address,undefined", "-fno-sanitize-recover=all");
  }

  @ParameterizedTest
  @CsvSource({
    // program, wave size, lanes, shards, n
    "registers, 32, 32, 4, 1200",
    "registers, 64, 64, 4, 1201",
    "registers, 32, 32, 0, 600",
    "registers, 32,  5, 1, 1200",
    "registers, 64, 33, 0, 61",
    "flushing,  32, 32, 4, 60",
    "memory,    32, 32, 4, 60",
    "memory,    64, 64, 0, 61",
    "memory,    64, 40, 2, 62",
    "sanitized, 32, 32, 0, 32",
    "sanitized, 64, 64, 4, 33",
    "sanitized, 32,  3, 4, 1200",
  })
  void countsEachExecutionOnce(String program, int waveSize, int lanes, int shards, int n) {
    List<String[]> lines =
        Command.of(folder.resolve(program), waveSize, lanes, shards, n + shards, n)
            .env("ASAN_OPTIONS", "detect_leaks=0:detect_stack_use_after_return=0")
            .succeed()
            .out()
            .lines()
            .map(line -> line.split(" ", -1))
            .toList();

    assertThat(lines.stream().mapToLong(line -> Long.parseLong(line[0])).toArray())
        .isEqualTo(countInJava(lanes, n));
    assertThat(lines.stream().anyMatch(line -> !line[1].equals("0"))).isEqualTo(lanes == waveSize);
  }

  private static long[] countInJava(int lanes, int n) {
    long[] counts = new long[16];
    for (int lane = 0; lane < lanes; lane++) {
      counts[0]++;
      counts[1] += lane % 3 == 0 ? 1 : 0;
      counts[2 + lane % 2]++;
      counts[4] += (long) (lane % 4) << 40;
      counts[5] += n % 4 == 0 ? 1 : 0;
      counts[6] += n + lane % 5;
      counts[7] += Math.ceilDiv(n + lane % 5, 64);
      int trips = n / 30;
      counts[10] += trips * (lane % 2 == 1 && trips > 1 ? 2L : 1L);
      counts[11] += Math.max(trips, 1) - lane % 2;
      counts[12] += Math.max(trips, 1);
      for (int wraps = 9; wraps != 8; wraps = (wraps + 1) % 256) {
        int selector = (wraps + lane) % 64;
        if (selector == 1 && lane == 2) {
          break;
        }
        counts[13] += selector == 2 ? 1 : 0;
        counts[14] += selector == 0 ? 0 : 1;
      }
      if (lane != 31 && lane != 9) {
        counts[8] += n / 30 * (lane < 30 ? 29L : 30L);
        counts[9]++;
      }
    }
    return counts;
  }

  /** Links the runtime by inlining, so that each call has an address of its own. */
  private static String link(String name, String ir, int registerCounters, String... flags)
      throws IOException {
    IrModule module = new IrModule(ir);
    CounterRewriter.rewrite(module, registerCounters, true);
    Path kernel = Files.writeString(folder.resolve(name + ".ll"), module.text());
    Path runtime = folder.resolve(name + ".bc");
    Path object = folder.resolve(name + ".o");
    clang(List.of(flags), "-c", "-emit-llvm", RUNTIME.resolve("runtime.c"), "-o", runtime);
    clang(
        List.of(flags),
        "-Xclang=-mlink-builtin-bitcode",
        "-Xclang",
        runtime,
        "-c",
        kernel,
        "-o",
        object);
    clang(
        List.of(flags),
        "-O1",
        "-I",
        RUNTIME,
        TEST.resolve("simulated_wave.c"),
        object,
        "-o",
        folder.resolve(name));
    return module.text();
  }

  private static String clang(Object... arguments) {
    return Command.of(Toolchain.clang23()).with(arguments).succeed().out();
  }
}
