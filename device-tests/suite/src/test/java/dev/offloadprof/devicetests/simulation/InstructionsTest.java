package dev.offloadprof.devicetests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.devicetests.harness.AnyGpu;
import dev.offloadprof.devicetests.harness.App;
import dev.offloadprof.devicetests.harness.TestGpu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each instruction gives, bit for bit, what a real GPU gave. */
@AnyGpu
class InstructionsTest {
  @Test
  void resultsHaveTheRecordedChecksums(@TempDir Path folder) throws IOException {
    List<String> recorded =
        InstructionTable.rows().stream().map(row -> row.checksum() + " " + row.pattern()).toList();

    String printed =
        App.in(folder)
            .on(TestGpu.cudaArchitecture())
            .command(InstructionTable.class)
            .succeed()
            .out();

    assertThat(printed.lines()).isNotEmpty().containsExactlyElementsOf(recorded);
  }
}
