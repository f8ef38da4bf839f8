package dev.offloadprof.mock;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import java.nio.file.Path;
import java.util.List;

/** What a launch of a {@code kernel(long *out, int n)} left, in a process of its own. */
record Launch(int error, List<Long> words, String printed, String messages) {
  static Launch of(
      String device, Path image, String kernel, int grid, int block, int shared, int n) {
    Command.Result result =
        Fixtures.hipBehaviour("prints_results", image, kernel, grid, block, shared, n)
            .env("MOCK_GPU_HIP_DEVICES", device)
            .succeed();
    int end = result.out().lastIndexOf("error ");
    List<Long> numbers =
        result.out().substring(end + "error ".length()).lines().map(Long::valueOf).toList();
    return new Launch(
        numbers.get(0).intValue(),
        numbers.subList(1, numbers.size()),
        result.out().substring(0, end),
        result.err());
  }

  List<Long> results() {
    assertThat(error).as(messages).isZero();
    return words;
  }

  String failure(int expected) {
    assertThat(error).as(messages).isEqualTo(expected);
    return messages;
  }
}
