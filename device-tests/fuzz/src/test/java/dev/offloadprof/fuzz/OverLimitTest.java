package dev.offloadprof.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How long each refusal takes is for {@code ./dev fuzz limits} to say. */
class OverLimitTest {
  @Test
  void refusesEachByItsLimitUnderASmallHeap(@TempDir Path folder) throws IOException {
    List<HugeInput> inputs = HugeInput.all().stream().filter(HugeInput::isOverALimit).toList();

    assertThat(Refusals.read(inputs, folder))
        .hasSameSizeAs(inputs)
        .allSatisfy(
            outcome ->
                assertThat(outcome.message())
                    .as(outcome.input().name())
                    .contains(outcome.input().refusal()));
  }
}
