package dev.offloadprof.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.collect.Shards.Measured;
import dev.offloadprof.internal.collect.Shards.Sampled;
import org.junit.jupiter.api.Test;

class WaveEstimateTest {
  private final WaveEstimate estimate = new WaveEstimate(1);

  /** What is estimated once the planes hold these sums, with waves of 32. */
  private Counts read(long inFullWaves, long inPartialWaves, long partialWaves, long unmeasured) {
    Counts counts =
        new Counts(new long[1], new byte[0], false).withWaves(new long[1], new long[1], 32);
    Measured sample =
        new Measured(
            new long[] {inPartialWaves}, new long[] {inFullWaves}, new long[] {partialWaves});
    estimate.complete(counts, new Sampled(sample, new long[] {unmeasured}));
    return counts;
  }

  @Test
  void unmeasuredCountsDivideAsTheSampleDoes() {
    Counts counts = read(64, 16, 2, 800);

    assertThat(counts.uniform()).containsExactly(640);
    assertThat(counts.waves()).containsExactly(40);
    assertThat(counts.wavesAreEstimated()).isTrue();
  }

  @Test
  void aLaterSampleDoesNotChangeEarlierEstimates() {
    read(32, 0, 0, 3200);

    Counts counts = read(32, 1000, 1000, 3210);

    assertThat(counts.uniform()).containsExactly(3200);
    assertThat(counts.waves()).containsExactly(100 + 10);
  }

  @Test
  void withNoNewSampleTheOldOneServes() {
    read(32, 32, 4, 0);

    assertThat(read(32, 32, 4, 640).uniform()).containsExactly(320);
  }

  @Test
  void whatNoSampleReachedGetsNoWaves() {
    Counts counts = read(0, 0, 0, 5);

    assertThat(counts.uniform()).containsExactly(0);
    assertThat(counts.waves()).containsExactly(0);
  }

  @Test
  void aSampleThatIsReadOnTheMoveGivesNoMoreThanTheCount() {
    assertThat(read(64, -24, 0, 100).uniform()).containsExactly(100);
  }

  @Test
  void aLaunchThatWasAllInTheSampleIsNoEstimate() {
    assertThat(read(64, 0, 0, 0).wavesAreEstimated()).isFalse();
  }
}
