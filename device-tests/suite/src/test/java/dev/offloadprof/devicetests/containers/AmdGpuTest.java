package dev.offloadprof.devicetests.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmdGpuTest {
  @ParameterizedTest
  @CsvSource({"90010, gfx90a", "90402, gfx942", "110000, gfx1100", "0,"})
  void namesTheFirstNodeThatIsNoCpu(int version, String architecture, @TempDir Path nodes)
      throws IOException {
    writeNode(nodes.resolve("0"), 0);
    writeNode(nodes.resolve("1"), version);

    assertThat(AmdGpu.firstAmong(nodes)).isEqualTo(Optional.ofNullable(architecture));
  }

  private static void writeNode(Path node, int version) throws IOException {
    Files.writeString(
        Files.createDirectory(node).resolve("properties"),
        "simd_count 4\ngfx_target_version " + version + "\n");
  }
}
