package example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.offloadprof.junit.KernelCounts;
import dev.offloadprof.junit.ProfileKernels;
import org.junit.jupiter.api.Test;

@ProfileKernels
class PrimesTest {
  private static final int FOUND_A_FACTOR = 6;
  private static final int IS_PRIME = 8;

  @Test
  void findsTheFactorsOfCompositeNumbers(KernelCounts counts) {
    assertArrayEquals(new int[] {2, 3, 7}, Primes.smallestFactors(4, 15, 49));

    assertEquals(3, counts.line("primes.cu", FOUND_A_FACTOR));
    counts.assertLineDidNotRun("primes.cu", IS_PRIME);
  }

  @Test
  void leavesPrimes(KernelCounts counts) {
    assertArrayEquals(new int[] {2, 97}, Primes.smallestFactors(2, 97));

    assertEquals(2, counts.line("primes.cu", IS_PRIME));
    counts.assertLineDidNotRun("primes.cu", FOUND_A_FACTOR);
  }
}
