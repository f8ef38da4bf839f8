package dev.offloadprof.devicetests;

import static dev.offloadprof.devicetests.harness.Nvrtc.strings;
import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.mock.MockMachine;
import dev.offloadprof.report.CoverageReport;
import dev.offloadprof.report.ReportFormat;
import dev.offloadprof.report.ReportRequest;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the real hiprtc compiles counts on the mock, with {@code instrument}. */
class HiprtcTest {
  private static final String ARCHITECTURE = "gfx1100";
  private static final String HEADER =
      """
      __device__ inline int halve(int x) {
        return x / 2;
      }
      """;
  private static final String SOURCE =
      """
      #include "parts/halve.h"
      template <int STEP> __global__ void pick(int *out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n && i % STEP == 0)
          out[i] = halve(i) + OFFSET;
      }
      """;

  @TempDir Path folder;

  private App app() {
    return App.in(folder)
        .onMockOf(ARCHITECTURE)
        .agent("instrument=coverage,file=profiles/%m.profraw");
  }

  /** Compiles the template for a step of 3, and gives the code and the kernel's symbol. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Compiled(byte[] code, String kernel) {
    static Compiled of(String name, String source, String... more) {
      NativeApi api = NativeApi.load(List.of(Toolchain.hiprtc().toString())).orElseThrow();
      long program =
          api.get(
              "hiprtcCreateProgram",
              RESULT,
              source,
              name,
              1,
              strings(List.of(HEADER)),
              strings(List.of("parts/halve.h")));
      api.call("hiprtcAddNameExpression", program, "pick<3>");
      List<String> options =
          new ArrayList<>(List.of("--gpu-architecture=" + ARCHITECTURE, "-DOFFSET=5"));
      options.addAll(List.of(more));
      api.call("hiprtcCompileProgram", program, options.size(), strings(options));
      long symbol = api.get("hiprtcGetLoweredName", program, "pick<3>", RESULT);
      String kernel = MemorySegment.ofAddress(symbol).reinterpret(1000).getString(0);
      byte[] code = new byte[(int) api.get("hiprtcGetCodeSize", program, RESULT)];
      api.call("hiprtcGetCode", program, code);
      api.call("hiprtcDestroyProgram", Arena.global().allocateFrom(JAVA_LONG, program));
      return new Compiled(code, kernel);
    }

    Session.Loaded load(Session s) {
      long module = s.gpu().loadModule(code);
      s.gpu().api().get("hipModuleGetFunction", RESULT, module, kernel);
      return new Session.Loaded(s.gpu(), module, null);
    }
  }

  @Test
  void kernelsCountAndTheReportShowsTheirSource(@TempDir Path elsewhere) throws IOException {
    Path mock = MockMachine.prepare(elsewhere).folder();

    app()
        .env("LD_LIBRARY_PATH", mock)
        .env("OFFLOADPROF_ON_FINAL_IR", mock.resolve("host-copy"))
        .run(
            s -> {
              Compiled compiled = Compiled.of("pick.hip", SOURCE);
              assertThat(new String(compiled.code(), ISO_8859_1))
                  .as("what the application may cache")
                  .doesNotContain("__llvm_prf");
              compiled.load(s).run(compiled.kernel(), 100).close();
              compiled.load(s).run(compiled.kernel(), 10);
            });

    // Each launch has 256 threads. 34 of the numbers below 100 are multiples of 3, and 4 below 10.
    assertThat(Reports.text(folder.resolve("profiles"), ReportFormat.LCOV))
        .containsPattern("(?s)SF:[^\n]*/pick.hip\n.*?DA:3,512\nDA:4,512\nDA:5,38\n")
        .containsPattern("(?s)SF:[^\n]*/parts/halve.h\n.*?DA:2,38\n")
        .doesNotContain(".unit.hip", "hiprtc_runtime.h");
    Path page =
        CoverageReport.load(ReportRequest.of(folder.resolve("profiles")), warning -> {})
            .write(ReportFormat.HTML, folder.resolve("report"));
    try (Stream<Path> pages = Files.walk(page.getParent())) {
      assertThat(pages.filter(file -> file.getFileName().toString().contains("pick.hip")))
          .singleElement(InstanceOfAssertFactories.PATH)
          .content()
          .contains("OFFSET");
    }
  }

  @Test
  void withNoCompilerTheApplicationRunsAsBeforeWithOneWarning() {
    Outcome outcome =
        app()
            .env("OFFLOADPROF_CLANG", "/no/clang")
            .runLogging(
                s -> {
                  Compiled.of("first.hip", SOURCE).load(s);
                  Compiled.of("second.hip", SOURCE, "-O1").load(s);
                });

    assertThat(outcome.messages())
        .singleElement()
        .asString()
        .contains("hiprtc", "no compiler", "/no/clang");
    assertThat(outcome.profiles()).isEmpty();
  }

  @Test
  void aProgramThatCannotBeBuiltOrSavedIsNamedAndRunsAsItCame() {
    String onlyForHiprtc = "#ifndef __HIPCC_RTC__\n#error not for clang\n#endif\n" + SOURCE;

    Outcome outcome =
        app()
            .env("ROCM_PATH", folder)
            .runLogging(
                s -> {
                  Compiled.of("picky.hip", onlyForHiprtc, "-O1").load(s);
                  Compiled.of("../outside.hip", SOURCE).load(s);
                });

    assertThat(outcome.messages())
        .satisfiesExactly(
            first -> assertThat(first).contains("picky.hip", "not for clang"),
            second -> assertThat(second).contains("cannot be saved under that name"));
    assertThat(outcome.files()).noneMatch(file -> file.endsWith("outside.hip"));
  }

  @Test
  void withoutInstrumentNothingIsBuilt() {
    Outcome outcome =
        App.in(folder)
            .onMockOf(ARCHITECTURE)
            .agent("")
            .run(s -> Compiled.of("pick.hip", SOURCE).load(s));

    assertThat(outcome.files()).isEmpty();
  }
}
