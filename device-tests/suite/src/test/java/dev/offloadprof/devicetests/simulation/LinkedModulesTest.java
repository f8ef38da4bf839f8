package dev.offloadprof.devicetests.simulation;

import static java.util.stream.IntStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Loading;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Nvcc;
import dev.offloadprof.devicetests.harness.Reports;
import dev.offloadprof.devicetests.harness.Session;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.report.ReportFormat;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PTX that the driver's linker joins counts as one program. */
@AnyGpu
class LinkedModulesTest {
  private static final int NUMBERS = 20_000;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"LINK_DATA, profile, -lineinfo", "LINK_FILE, coverage, -G"})
  void modulesThatCallEachOther(Loading way, String mode, String flag) throws IOException {
    String caller = Nvcc.build(Kernels.source("caller.cu"), "-ptx", "-rdc=true", flag);
    String callee = Nvcc.build(Kernels.source("callee.cu"), "-ptx", "-rdc=true", flag);

    App.in(folder)
        .on(TestGpu.cudaArchitecture())
        .agent("instrument=" + mode)
        .run(
            s ->
                new Session.Loaded(s.gpu(), Driver.of(s).load(way, caller, callee), null)
                    .run("odd_parts", NUMBERS));

    if (mode.equals("profile")) {
      assertThat(Reports.function(folder, "_Z8odd_parti").threads()).isEqualTo(NUMBERS);
    } else {
      long halvings = range(1, NUMBERS + 1).map(Integer::numberOfTrailingZeros).sum();
      assertThat(Reports.text(folder, ReportFormat.LCOV)).contains("DA:4," + halvings + "\n");
    }
  }
}
