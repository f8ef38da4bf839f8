package dev.offloadprof.devicetests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.examples.CpuCounts;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.LaidOutObject;
import dev.offloadprof.testing.Llvm23;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The layouts of other compilers, and the raw versions that their tools read. */
class LayoutsTest {
  private static final int SLOTS = 256;

  @TempDir Path folder;
  @TempDir Path images;

  @ParameterizedTest
  @EnumSource(names = {"FOUND", "BY_HAND"})
  void clang22GivesRawV10WithLineCountsForLlvmCov(Route route) throws IOException {
    String image =
        Kernels.build(
            Toolchain.llvm22("clang"),
            CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, TestGpu.architecture()));

    Outcome outcome =
        App.in(folder).route(route).run(s -> s.load(image).run("collatz", 300).close());

    assertLineCounts(outcome);
  }

  @Test
  void rawVersion10LetsLlvm22ReadCodeFromClang23() throws IOException {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder).option("raw-version", 10).run(s -> s.load(image).run("collatz", 300));

    assertLineCounts(outcome);
  }

  /** Uses the code object that was saved beside the profile. */
  private void assertLineCounts(Outcome outcome) throws IOException {
    Path merged = images.resolve("merged.profdata");
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "-o", merged, outcome.profile())
        .succeed();
    List<Path> saved =
        outcome.files().stream().filter(f -> f.toString().endsWith(".hsaco")).toList();
    String lcov =
        Command.of(Toolchain.llvm22("llvm-cov"), "export", "--format=lcov", saved)
            .with("--instr-profile", merged)
            .succeed()
            .out();
    List<String> source = Files.readAllLines(Kernels.SOURCE).stream().map(String::strip).toList();
    List<Long> counts = CpuCounts.collatz(300);
    assertThat(lcov.lines())
        .contains(
            "DA:" + (source.indexOf("steps[i] = count;") + 1) + ",300",
            "DA:" + (source.indexOf("++count;") + 1) + "," + counts.get(2),
            "DA:" + (source.indexOf("value /= 2;") + 1) + "," + (counts.get(2) - counts.get(3)),
            "DA:" + (source.indexOf("escape[i] = k;") + 1) + ",0");
  }

  @Test
  void countersThatAreNotAtomicGetAWarning() throws IOException {
    Path source = images.resolve("racy.hip");
    Files.writeString(source, "extern \"C\" __attribute__((global)) void k(int *p) { *p = 1; }");
    String image =
        CodeObjectFixtures.withClang22(
                images.resolve("racy"),
                TestGpu.architecture(),
                List.of(source),
                "-fprofile-generate")
            .toString();

    Outcome outcome = App.in(folder).runLogging(s -> s.load(image));

    assertThat(outcome.messages()).singleElement().asString().contains("-fprofile-update=atomic");
  }

  @Test
  void codeWithAStockDeviceRuntimeIsCollected() throws IOException {
    String image = StockKernels.build(images);

    Outcome outcome =
        App.in(folder).route(Route.BY_HAND).run(s -> s.load(image).run("collatz", 300));

    assertThat(outcome.counts("collatz")).isEqualTo(CpuCounts.collatz(300));
  }

  @ParameterizedTest
  @CsvSource({"FOUND, auto", "BY_HAND, auto", "BY_HAND, 11"})
  void aTableOfSevenPointersWithNoSuffixIsCollected(Route route, String version) {
    LaidOutObject layout = CodeObjectFixtures.sevenPointer().architecture(TestGpu.architecture());
    String image = layout.build(images.resolve("seven")).toString();
    String counters = layout.countersSymbol(0);

    Outcome outcome =
        App.in(folder)
            .route(route)
            .option("raw-version", version)
            .run(
                s -> {
                  try (Session.Loaded module = s.load(image)) {
                    store(module, counters, 0, 5, 6, 7, 8, 9, 10);
                  }
                });

    if (version.equals("11")) {
      assertThat(Llvm23.read(outcome.profile()))
          .extracting(Llvm23.Function::counts)
          .containsExactly(List.of(5L, 6L, 7L), List.of(8L, 9L, 10L));
    } else {
      assertThat(shownByLlvm22(outcome)).contains("[5, 6, 7]", "[8, 9, 10]");
    }
  }

  @ParameterizedTest
  @CsvSource({"FOUND, fold, 111", "BY_HAND, fold, 111", "BY_HAND, fold-without-last, 11"})
  void slotsAreFoldedForStockTools(Route route, String slots, long expected) throws IOException {
    Outcome outcome = runSlotted(App.in(folder).route(route).option("slots", slots));

    assertThat(shownByLlvm22(outcome)).contains("[0, " + expected + ", 0]");
    LongBuffer uniform = words(folder.resolve("app.amdgcn-amd-amdhsa.0.unifcnts"));
    assertThat(uniform.get(2)).isEqualTo(2 * 2 * 3);
    assertThat(uniform.get(4 + 2 * 3 + 1)).isEqualTo(10);
  }

  @Test
  void slotsCanBeKept() throws IOException {
    Outcome outcome = runSlotted(App.in(folder).route(Route.BY_HAND).option("slots", "keep"));

    LongBuffer file = words(outcome.profile());
    int records = 16 + (int) file.get(2) / Long.BYTES; // After the header and the binary id.
    int counters = records + 4 * 8;
    int cell = (2 * 3 + 1) * SLOTS;
    assertThat(file.get(1) & 0xffff).as("raw version").isEqualTo(10);
    assertThat(file.get(5)).as("cells").isEqualTo(2 * 2 * 3 * SLOTS);
    assertThat(file.get(records + 6) & 0xffffffffL).as("plain counter count").isEqualTo(3);
    assertThat(file.get(records + 7) >> 16 & 0xffff).as("slots - 1").isEqualTo(SLOTS - 1);
    assertThat(List.of(cell, cell + 1, cell + SLOTS - 1).stream().map(i -> file.get(counters + i)))
        .containsExactly(1L, 10L, 100L);
    assertThat(words(folder.resolve("app.amdgcn-amd-amdhsa.0.unifcnts")).get(4 + cell + 1))
        .isEqualTo(10);
  }

  /** Counts 1, 10 and 100 in the first, second and last slot of one counter of the second unit. */
  private Outcome runSlotted(App app) {
    LaidOutObject layout =
        CodeObjectFixtures.slotted().architecture(TestGpu.architecture()).cuids("a1", "b2");
    String image = layout.build(images.resolve("slotted")).toString();
    String counters = layout.countersSymbol(1);
    String uniform = layout.uniformSymbol(1);
    int cell = layout.cell(2, 1, 0);
    return app.option("file", "app.profraw")
        .run(
            s -> {
              try (Session.Loaded module = s.load(image)) {
                store(module, counters, cell, 1, 10);
                store(module, uniform, cell + 1, 10);
                s.profiler().dump();
                store(module, counters, cell + SLOTS - 1, 100);
              }
            });
  }

  private static void store(Session.Loaded module, String array, int index, long... values) {
    try (Arena arena = Arena.ofConfined()) {
      module
          .gpu()
          .api()
          .call(
              "hipMemcpyHtoD",
              module.address(array) + (long) index * Long.BYTES,
              arena.allocateFrom(JAVA_LONG, values),
              values.length * Long.BYTES);
    }
  }

  private static String shownByLlvm22(Outcome outcome) {
    return Command.of(Toolchain.llvm22("llvm-profdata"), "show", "--all-functions", "--counts")
        .with(outcome.profile())
        .succeed()
        .out();
  }

  private static LongBuffer words(Path file) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }
}
