package dev.offloadprof.devicetests.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.Outcome;
import dev.offloadprof.testing.Toolchain;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** The steps that examples/kernels/steps.hip takes, counted on the CPU. */
public record Steps(long odd, long even) {
  public static final Path SOURCE = Toolchain.inProject("examples/kernels/steps.hip");

  static String image(String architecture) {
    return Kernels.build(CompileRequest.of(SOURCE, new Mode.Pgo(), architecture));
  }

  /** For one launch with each of these counts. */
  public static Steps of(int... counts) {
    long odd = 0;
    long even = 0;
    for (int count : counts) {
      for (long start = 1; start <= count; start++) {
        for (long x = start; x != 1; x = x % 2 == 1 ? 3 * x + 1 : x / 2) {
          odd += x % 2;
          even += 1 - x % 2;
        }
      }
    }
    return new Steps(odd, even);
  }

  /** What merging all the run's profiles gives. */
  static Steps in(Outcome outcome) {
    return new Steps(calls(outcome, "odd_step"), calls(outcome, "even_step"));
  }

  /** Checks the results that an example printed, and its profile. */
  static void assertExample(Outcome outcome, int... counts) {
    assertThat(outcome.assertQuiet().result().out().lines().map(Long::valueOf))
        .containsExactlyElementsOf(IntStream.of(counts).mapToObj(n -> of(n).total()).toList());
    assertThat(in(outcome)).isEqualTo(of(counts));
    assertThat(outcome.profiles()).hasSize(1);
  }

  public long total() {
    return odd + even;
  }

  // The name of a function that is private to its code object starts with its file.
  private static long calls(Outcome outcome, String function) {
    return outcome.profiles().stream()
        .flatMap(profile -> Outcome.read(profile).stream())
        .filter(record -> record.name().endsWith(function))
        .mapToLong(record -> record.counts().get(0))
        .sum();
  }
}
