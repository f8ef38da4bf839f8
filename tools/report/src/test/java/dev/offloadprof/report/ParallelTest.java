package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.report.internal.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void eachTaskRunsOnceAndProgressCountsUp() throws IOException {
    AtomicIntegerArray runs = new AtomicIntegerArray(1000);
    List<Long> steps = new ArrayList<>();

    Parallel.forEach("Working", 1000, (_, done, _) -> steps.add(done), runs::incrementAndGet);

    for (int i = 0; i < runs.length(); i++) {
      assertThat(runs.get(i)).isOne();
    }
    assertThat(steps).isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
  }

  @Test
  void theFirstFailureInOrderIsThrown() {
    Parallel.Task task =
        index -> {
          if (index >= 500) {
            throw index == 500 ? new OutOfMemoryError("first") : new AssertionError("later");
          }
        };

    assertThatThrownBy(() -> Parallel.forEach("Working", 1000, (_, _, _) -> {}, task))
        .isInstanceOf(OutOfMemoryError.class);
  }
}
