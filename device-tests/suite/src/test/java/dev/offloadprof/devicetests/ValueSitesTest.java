package dev.offloadprof.devicetests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** clang 22 declares value sites on a device. LLVM's readers then expect data for each of them. */
class ValueSitesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {10, 11})
  void llvmReadsTheCountsAndEmptySites(int rawVersion) {
    String image =
        Kernels.build(
            Toolchain.llvm22("clang"),
            CompileRequest.of(Kernels.source("value_sites.hip"), Mode.PGO, TestGpu.architecture())
                .withClangFlags("-DWITH_VALUE_SITES", "-mllvm", "-disable-vp=false"));

    // The second write has to read the first one's value data.
    Outcome outcome =
        App.in(folder)
            .option("raw-version", rawVersion)
            .run(
                session -> {
                  var module = session.load(image).run("dispatch", 100);
                  session.profiler().dump();
                  module.run("dispatch", 100).close();
                });

    String text =
        rawVersion == 11
            ? Llvm23.text(outcome.profiles())
            : Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "--text", "-o", "-")
                .with(outcome.profile())
                .succeed()
                .out();
    long thirds = IntStream.range(0, 100).filter(i -> i % 3 == 0).count();
    // Three counters; then two kinds, each with its number, its one site, and no value there.
    assertThat(numbersAfterHash(text, "dispatch"))
        .containsExactly(3L, 2 * 256L, 2 * 100L, 2 * thirds, 2L, 0L, 1L, 0L, 1L, 1L, 0L);
    assertThat(numbersAfterHash(text, "negated")).containsExactly(1L, 2 * thirds);
    assertThat(numbersAfterHash(text, "twice")).containsExactly(1L, 2 * (100 - thirds));
  }

  @Test
  void compileLeavesThemOutSoThatTheKernelLinks() {
    String image =
        Kernels.build(
            Toolchain.llvm22("clang"),
            CompileRequest.of(Kernels.source("value_sites.hip"), Mode.PGO, TestGpu.architecture()));

    Outcome outcome =
        App.in(folder)
            .option("raw-version", 11)
            .run(session -> session.load(image).run("dispatch", 100));

    assertThat(numbersAfterHash(Llvm23.text(outcome.profiles()), "dispatch"))
        .containsExactly(3L, 256L, 100L, 34L);
  }

  private static List<Long> numbersAfterHash(String text, String function) {
    return text.lines()
        .dropWhile(line -> !line.equals(function) && !line.endsWith(";" + function))
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> !line.startsWith("#"))
        .skip(2)
        .map(Long::valueOf)
        .toList();
  }
}
