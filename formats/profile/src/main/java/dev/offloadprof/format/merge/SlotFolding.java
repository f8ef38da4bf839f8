package dev.offloadprof.format.merge;

import dev.offloadprof.format.Counts;

/**
 * How the slots of a slotted profile become counters.
 *
 * @param waveSize tells uniform counters from divergent ones where there is no {@code .unifcnts}
 * @param lastIsOverflow whether the last slot only catches waves without a slot, and is left out
 */
public record SlotFolding(int waveSize, boolean lastIsOverflow) {
  public static final SlotFolding DEFAULT = new SlotFolding(32, false);

  public SlotFolding {
    if (waveSize < 1) {
      throw new IllegalArgumentException("the wave size must be at least 1");
    }
  }

  Counts fold(Counts cells, int slots) {
    return cells.foldSlots(slots, used(slots));
  }

  /** A counter is taken as uniform if each of its slots counted whole waves. */
  byte[] verdicts(long[] cells, int slots) {
    byte[] verdicts = FunctionProfile.allUniform(cells.length / slots);
    for (int cell = 0; cell < cells.length; cell++) {
      if (cell % slots < used(slots) && Long.remainderUnsigned(cells[cell], waveSize) != 0) {
        FunctionProfile.markDivergent(verdicts, cell / slots);
      }
    }
    return verdicts;
  }

  private int used(int slots) {
    return lastIsOverflow ? slots - 1 : slots;
  }
}
