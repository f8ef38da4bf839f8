package example;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.offloadprof.junit.KernelCounts;
import dev.offloadprof.junit.ProfileKernels;
import org.junit.jupiter.api.Test;

@ProfileKernels
class ClampTest {
  private static final int RAISE = 6;
  private static final int LOWER = 8;

  @Test
  void raisesLowValues(KernelCounts counts) {
    assertArrayEquals(new int[] {0, 0, 5}, Clamp.clamp(new int[] {-9, -1, 5}, 0, 10));

    counts.assertRan("clamp_all");
    assertEquals(2, counts.line("clamp.cu", RAISE));
    counts.assertLineDidNotRun("clamp.cu", LOWER);
  }

  @Test
  void lowersHighValues(KernelCounts counts) {
    assertArrayEquals(new int[] {10, 10, 10, 3}, Clamp.clamp(new int[] {11, 50, 99, 3}, 0, 10));

    counts.assertLineRan("clamp.cu", LOWER);
    counts.assertLineDidNotRun("clamp.cu", RAISE);
  }
}
