package dev.offloadprof.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CountsTest {
  private static final BigInteger LLVM_MAXIMUM =
      BigInteger.TWO.pow(64).subtract(BigInteger.valueOf(3));

  private static Counts plain(long... counters) {
    return new Counts(counters, new byte[0], false);
  }

  private static Counts measured(long count, long uniform, long waves, int waveSize) {
    return plain(count).withWaves(new long[] {uniform}, new long[] {waves}, waveSize);
  }

  private static Counts sum(Counts... parts) {
    Counts sum = parts[0].copy();
    Arrays.stream(parts).skip(1).forEach(sum::add);
    return sum;
  }

  @Test
  void sumsAndProductsEqualExactOnesUpToTheMaximum() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      long[] a = random.longs(5).map(bits -> bits >>> random.nextInt(6)).toArray();
      long[] b = random.longs(5).map(bits -> bits >>> random.nextInt(64)).toArray();
      long weight = random.nextLong() >>> random.nextInt(64);
      Counts product = plain(b.clone());
      product.multiply(weight);

      for (int i = 0; i < a.length; i++) {
        assertThat(exact(sum(plain(a), plain(b)).counters()[i]))
            .isEqualTo(exact(a[i]).add(exact(b[i])).min(LLVM_MAXIMUM));
        assertThat(exact(product.counters()[i]))
            .isEqualTo(exact(b[i]).multiply(exact(weight)).min(LLVM_MAXIMUM));
      }
    }
  }

  private static BigInteger exact(long count) {
    return new BigInteger(Long.toUnsignedString(count));
  }

  @Test
  void flagsAreJoined() {
    Counts sum =
        sum(
            new Counts(new long[] {1, 1, 0}, new byte[] {0b011}, true),
            new Counts(new long[] {1, 0, 0}, new byte[] {0b110}, true));

    assertThat(sum.counters()).containsExactly(1, 1, 0);
    assertThat(sum.bitmap()).containsExactly(0b111);
  }

  @Test
  void uniformCountsCoverTheExecutionsThatMeasuredThemInAnyOrder() {
    List<Counts> parts =
        new ArrayList<>(
            List.of(
                measured(70, 64, 3, 32),
                plain(5),
                measured(32, 32, 1, 32),
                plain(0),
                plain(100),
                measured(0, 0, 0, 64)));
    Random random = new Random(2);
    for (int round = 0; round < 200; round++) {
      Collections.shuffle(parts, random);
      Counts sum =
          sum(
              sum(parts.get(0), parts.get(1), parts.get(2)),
              sum(parts.get(3), parts.get(4), parts.get(5)));

      assertThat(sum.counters()).containsExactly(207);
      assertThat(sum.uniform()).as("a raw profile cannot hold a part").isNull();
      assertThat(sum.measured().orElseThrow())
          .usingRecursiveComparison()
          .isEqualTo(measured(102, 96, 4, 32));
    }
  }

  @Test
  void wavesOfTwoSizesDoNotAddUp() {
    Counts sum = sum(measured(64, 64, 2, 32), measured(65, 64, 2, 64));

    assertThat(sum.uniform()).containsExactly(128);
    assertThat(sum.waves()).isNull();
    assertThat(sum.waveSize()).isZero();
  }

  @Test
  void aDeviceOnWhichNothingRanTakesNothingAway() {
    assertThat(sum(plain(0), measured(64, 64, 2, 32), measured(0, 0, 0, 64), plain(0)))
        .usingRecursiveComparison()
        .isEqualTo(measured(64, 64, 2, 32));
  }

  @Test
  void aSumSharesNoArrayWithWhatWasAdded() {
    Counts more = measured(64, 64, 2, 32);
    Counts sum = plain(0);
    sum.add(more);
    sum.add(more);

    assertThat(more).usingRecursiveComparison().isEqualTo(measured(64, 64, 2, 32));
    assertThat(sum).usingRecursiveComparison().isEqualTo(measured(128, 128, 4, 32));
  }

  @Test
  void aDifferenceHasWhatCameLater() {
    assertThat(measured(100, 64, 5, 32).minus(measured(33, 32, 2, 32)))
        .usingRecursiveComparison()
        .isEqualTo(measured(67, 32, 3, 32));
    assertThat(
            new Counts(new long[] {1, 0, 1}, new byte[] {0b110}, true)
                .minus(new Counts(new long[] {1, 1, 0}, new byte[] {0b011}, true)))
        .usingRecursiveComparison()
        .isEqualTo(new Counts(new long[] {0, 0, 1}, new byte[] {0b100}, true));
  }

  @Test
  void slotsAreFoldedWithOrWithoutTheLast() {
    Counts slotted = plain(1, 2, 4, 10, 20, 40);

    assertThat(slotted.foldSlots(3, 3).counters()).containsExactly(7, 70);
    assertThat(slotted.foldSlots(3, 2).counters()).containsExactly(3, 30);
  }
}
