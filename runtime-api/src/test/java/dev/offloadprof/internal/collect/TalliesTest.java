package dev.offloadprof.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TalliesTest {
  @Test
  void aSnapshotThatFailedAfterAResetShowsItsProblemInTheDifference() {
    Tallies earlier = new Tallies(List.of(), 1, List.of());
    Tallies failed = new Tallies(List.of(), 0, List.of("stuck"));

    assertThat(failed.minus(earlier).problems()).containsExactly("stuck");
  }
}
