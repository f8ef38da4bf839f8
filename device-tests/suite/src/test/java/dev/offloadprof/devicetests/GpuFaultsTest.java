package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Outcome.sum;
import static dev.offloadprof.devicetests.harness.Outcome.times;
import static dev.offloadprof.examples.CpuCounts.collatz;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Snapshot;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Route;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.mock.MockCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A GPU runtime that fails, hangs or holds garbage never hurts the application or the profile. */
class GpuFaultsTest {
  @TempDir Path folder;
  @TempDir Path logs;

  /**
   * Goes through a module's life again and again, failing the first call that the profiler makes,
   * then the second, and so on. Each time the counts are exact, or else the loss has been reported.
   */
  @ParameterizedTest
  @CsvSource({"gfx1100, FOUND", "gfx1100, BY_HAND", "sm_90, FOUND", "sm_90, BY_HAND"})
  void eachCallFailsInTurn(String architecture, Route route) {
    String image = Kernels.coverage(architecture);
    String log = logs.resolve("calls").toString();

    Outcome outcome =
        App.in(folder)
            .onMockOf(architecture)
            .route(route)
            .env("MOCK_GPU_LOG", log)
            .runLogging(
                s -> {
                  oneLife(s, image);
                  long before = profilerCalls(log);
                  oneLife(s, image);
                  long calls = profilerCalls(log) - before;
                  assertThat(calls).isGreaterThan(10);
                  int exact = 0;
                  for (int nth = 1; nth <= calls; nth++) {
                    Snapshot start = s.profiler().snapshot();

                    s.mock().inject("*@" + nth + "/offloadprof=fail");
                    boolean reported = oneLife(s, image);
                    s.mock().inject("");
                    List<Long> counted = s.profiler().snapshot().minus(start).counts("collatz");
                    if (counted.equals(times(2, collatz(40)))) {
                      exact++;
                    } else {
                      assertThat(counted)
                          .as("call %d", nth)
                          .isIn(times(0, collatz(40)), collatz(40));
                      assertThat(reported).as("call %d", nth).isTrue();
                    }
                  }
                  assertThat(exact).as("most failures cost nothing").isGreaterThan((int) calls / 2);
                  System.out.print(s.profiler().snapshot().counts("collatz"));
                });

    assertThat(outcome.result().err())
        .contains("Could not collect", "No shards")
        .doesNotContain("The profiler failed", "\tat ");
    assertThat(outcome.counts("collatz")).hasToString(outcome.result().out());
  }

  /** Returns whether a result showed a problem. */
  private static boolean oneLife(Session s, String image) throws IOException {
    Session.Loaded module = s.load(image).run("collatz", 40);
    List<String> problems = new ArrayList<>(s.profiler().dump().problems());
    module.run("collatz", 40).close();
    problems.addAll(s.profiler().dump().problems());
    return !problems.isEmpty()
        || (module.registration() != null && module.registration().problem().isPresent());
  }

  private static long profilerCalls(String log) throws IOException {
    return MockCall.readLog(Path.of(log)).stream()
        .filter(call -> call.threadName().startsWith("offloadprof"))
        .count();
  }

  @Test
  void whatAnUnloadCouldNotSaveShowsInADump() {
    String image = Kernels.coverage();
    Outcome outcome =
        App.in(folder)
            .onMock()
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  module.run("collatz", 200);
                  s.mock().inject("hsa_memory_copy=fail");
                  module.close();
                  s.mock().inject("");
                  assertThat(s.profiler().dump().problems())
                      .singleElement()
                      .asString()
                      .contains("collatz", "could not be copied");
                  s.load(image).run("collatz", 300);
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(300)));
  }

  @Test
  void aContextThatIsDestroyedUnderARegistrationCrashesNothing() {
    String image = Kernels.coverage("sm_90");
    Outcome outcome =
        App.in(folder)
            .onMockOf("sm_90")
            .route(Route.BY_HAND)
            .runLogging(
                s -> {
                  long context = s.gpu().api().get("cuCtxCreate_v2", RESULT, 0, 0);
                  s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  s.gpu().api().call("cuCtxDestroy_v2", context);
                });

    assertThat(outcome.result().err()).contains("It seems to have been unloaded");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @ParameterizedTest
  @CsvSource({"FOUND, hsa_memory_copy", "BY_HAND, hipMemcpyDtoHAsync"})
  void whatADumpCouldNotReadIsWrittenByTheNext(Route route, String copy) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(route)
            .runLogging(
                s -> {
                  s.load(image).run("collatz", 100);
                  s.mock().inject(copy + "=fail");
                  assertThat(s.profiler().dump().problems())
                      .singleElement()
                      .asString()
                      .contains(copy);
                  assertThat(s.profiler().snapshot().problems()).hasSize(1);
                  s.mock().inject("");
                });

    assertThat(outcome.messages()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  @ParameterizedTest
  @CsvSource({"FOUND, hsa_memory_copy", "BY_HAND, hipMemcpyDtoHAsync"})
  void oneCallThatNeverReturnsCostsOnlyItsModulesLastCounts(Route route, String copy) {
    String image = Kernels.coverage();
    String healthy = Kernels.decisions(Mode.COVERAGE, TestGpu.architecture());

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(route)
            .option("timeout", "6s")
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  module.run("collatz", 200);
                  s.load(healthy).run("second_group", 600);
                  s.mock().inject(copy + "@1/offloadprof=hang");
                });

    assertThat(outcome.messages()).singleElement().asString().contains("did not answer", "collatz");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
    assertThat(outcome.counts("second_group")).containsExactly(768L, 256L);
  }

  @Test
  void aCallThatWakesUpLateCountsOnce() {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .option("timeout", "6s")
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.mock().inject("hsa_memory_copy@1/offloadprof=hang");
                  assertThat(s.profiler().dump().problems()).hasSize(1);
                  s.mock().inject("");
                  module.run("collatz", 200);
                  Session.await(() -> s.profiler().dump().problems().isEmpty());
                });

    assertThat(outcome.counts("collatz")).isEqualTo(sum(collatz(100), collatz(200)));
  }

  @ParameterizedTest
  @CsvSource({"FOUND, fail", "BY_HAND, fail", "FOUND, hang", "BY_HAND, hang"})
  void aGpuThatFaultsOrHangsKeepsTheLastDumpAndLetsTheJvmExit(Route route, String fault) {
    String image = Kernels.coverage();

    Outcome outcome =
        App.in(folder)
            .route(route)
            .env("MOCK_GPU_ASYNC", 1)
            .option("timeout", "6s")
            .runLogging(
                s -> {
                  Session.Loaded module = s.load(image).run("collatz", 100);
                  s.profiler().dump();
                  s.mock().inject("workgroup@1=" + fault);
                  module.start("collatz", 100);
                });

    assertThat(outcome.result().err()).contains("WARN");
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  /** What a stray kernel can do to the nine pointers of the table. */
  enum Damage {
    REVERSED(table -> table.putLong(24, table.getLong(16) - 8)),
    HUGE(table -> table.putLong(24, Long.MAX_VALUE)),
    MISALIGNED(table -> table.putLong(32, table.getLong(32) + 3)),
    OUTSIDE(table -> table.putLong(16, 0x1000).putLong(24, 0x2000));

    @SuppressWarnings("ImmutableEnumChecker")
    private final Consumer<ByteBuffer> change;

    Damage(Consumer<ByteBuffer> change) {
      this.change = change;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCorruptTableIsRefusedAtRegistrationAndHarmlessAfterIt(Damage damage) throws IOException {
    String image = Kernels.coverage();
    String table =
        Pattern.compile("__llvm_profile_sections_\\w+")
            .matcher(Files.readString(Path.of(image), ISO_8859_1))
            .results()
            .findFirst()
            .orElseThrow()
            .group();

    Outcome outcome =
        App.in(folder)
            .onMock()
            .route(Route.BY_HAND)
            .runLogging(
                s -> {
                  Session.Loaded registered = s.load(image).run("collatz", 100);
                  corrupt(s, registered, table, damage);
                  long late = s.gpu().loadModule(Files.readAllBytes(Path.of(image)));
                  corrupt(s, new Session.Loaded(s.gpu(), late, null), table, damage);
                  ProfiledModule refused = s.profiler().registerModule(late, Path.of(image));
                  assertThat(refused.problem().orElseThrow()).contains(table, "out of bounds");
                });

    assertThat(outcome.messages()).hasSize(1);
    assertThat(outcome.counts("collatz")).isEqualTo(collatz(100));
  }

  private static void corrupt(Session s, Session.Loaded module, String table, Damage damage) {
    long address = module.address(table);
    ByteBuffer words = ByteBuffer.wrap(s.mock().read(address, 72)).order(ByteOrder.LITTLE_ENDIAN);
    damage.change.accept(words);
    s.mock().write(address, words.array());
  }
}
