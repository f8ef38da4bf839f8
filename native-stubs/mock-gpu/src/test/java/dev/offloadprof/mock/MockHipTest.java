package dev.offloadprof.mock;

import static dev.offloadprof.mock.Fixtures.COVERAGE;
import static dev.offloadprof.mock.Fixtures.FOLDER;
import static dev.offloadprof.mock.Fixtures.hipBehaviour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the checks in src/test/c against the mock HIP, built with ASan and UBSan. */
class MockHipTest {
  private static final String DEVICES = "MOCK_GPU_HIP_DEVICES";
  private static final Path NO_HOST_COPY = FOLDER.resolve("gfx942.co");
  private static Path conformance;

  @BeforeAll
  static void build() throws IOException {
    conformance = Fixtures.sanitizedProgram("hip_conformance");
    KernelCompiler.find()
        .compile(CompileRequest.of(Fixtures.KERNELS, Mode.PLAIN, "gfx942"), NO_HOST_COPY);
  }

  private static Command conformance(String check) {
    return Command.of(conformance, check, COVERAGE, NO_HOST_COPY).env(DEVICES, "gfx1100,gfx1100");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runs_kernels",
        "refuses_bad_loads",
        "bounds_copies",
        "treats_symbols_not_looked_up",
        "keeps_state_per_thread",
        "guards_capture",
        "keeps_modules_over_reset",
        "lists_resident_code",
        "lists_a_second_gpus_memory_only_as_a_pool"
      })
  void behavesLikeTheRealRuntime(String check) {
    conformance(check).succeed();
  }

  @Test
  void abortsOnLookupFromAnotherDevice() {
    assertDies(conformance("aborts_on_lookup_from_another_device"), "Device mismatch");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "describes_devices",
        "gives_each_load_its_counters",
        "loads_libraries_at_first_use",
        "counts_in_shards",
        "survives_threads"
      })
  void passes(String check) {
    hipBehaviour(check, COVERAGE).env(DEVICES, "gfx1100,gfx942:sramecc+:xnack-").succeed();
  }

  @ParameterizedTest
  @CsvSource({
    "dereferences_device_memory, SEGV",
    "copies_from_stale_address, leaves live device memory",
    "counts_in_freed_shards, in a shard that is freed"
  })
  void crashesOnMisuse(String check, String message) {
    assertDies(hipBehaviour(check, COVERAGE), message);
  }

  @Test
  void explainsWhyAKernelFailed() {
    assertThat(hipBehaviour("faults_on_overrun", COVERAGE).succeed().err())
        .contains("kernel collatz touched 4 bytes");
  }

  @Test
  void explainsAMissingHostCopy() {
    assertThat(hipBehaviour("lacks_host_copy", NO_HOST_COPY).env(DEVICES, "gfx942").succeed().err())
        .contains("kernel collatz has no host copy");
  }

  @Test
  void canHaveNoDevice() {
    hipBehaviour("has_no_device").env(DEVICES, "none").succeed();
  }

  @Test
  void holdsKernelsInFlight() {
    hipBehaviour("holds_kernels_in_flight", COVERAGE).env("MOCK_GPU_ASYNC", 1).succeed();
  }

  @Test
  void injectsFaultsAndLogsCalls(@TempDir Path folder) throws IOException {
    Path log = folder.resolve("calls");
    hipBehaviour("injects_faults")
        .env("MOCK_GPU_FAULTS", "hipSetDevice=7")
        .env("MOCK_GPU_LOG", log)
        .succeed();
    assertThat(MockCall.readLog(log))
        .filteredOn(call -> call.threadName().equals("victim-1"))
        .extracting(MockCall::function, MockCall::device)
        .containsExactly(tuple("hipMalloc", 0));
  }

  @Test
  void refusesABadFault() {
    assertDies(
        hipBehaviour("injects_faults").env("MOCK_GPU_FAULTS", "hipFree@x=hang"), "bad faults");
  }

  @ParameterizedTest
  @CsvSource({
    "now, destroyed on application, main returns",
    "thread, destroyed on mock-runtime, main returns",
    "exit, main returns, destroyed on application"
  })
  void destroysExecutablesThroughTheToolsTable(String when, String first, String second) {
    Path tool = FOLDER.resolve("a tool.so");
    Command.of(Toolchain.clang23(), "-std=gnu23", "-shared", "-fPIC", "-o", tool)
        .with(Fixtures.SOURCES.resolve("tool.c"))
        .succeed();
    Command check =
        hipBehaviour("destroys_through_tools", COVERAGE)
            .env("HSA_TOOLS_LIB", "absent.so \"" + tool + "\"")
            .env("MOCK_GPU_DESTROY", when);
    assertThat(check.succeed().out().lines()).containsExactly(first, second);
  }

  @Test
  void keepsMemoryFlatOverTenThousandLoads() {
    Command.of(Fixtures.program("hip_behaviour", FOLDER, List.of()), "keeps_memory_flat", COVERAGE)
        // malloc counts the free chunks in its per-thread caches as used.
        .env("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
        .succeed();
  }

  private static void assertDies(Command command, String message) {
    Command.Result result = command.env("ASAN_OPTIONS", "symbolize=0").run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains(message);
  }
}
