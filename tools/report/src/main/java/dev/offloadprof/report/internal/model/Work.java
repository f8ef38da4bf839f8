package dev.offloadprof.report.internal.model;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.format.internal.Unsigned;
import java.util.Locale;

/** The PTX instructions that some code executed, and how full its waves were. A running sum. */
public final class Work {
  public static final String IDLE_EXPLANATION =
      Ranking.IDLE_WORK + " is the lanes that sat idle on a line, times its instructions.";

  private long instructions;
  private long sampled;

  /** Of the blocks that the sample ran: their instructions, and the same counted once a wave. */
  private double measured;

  private double issued;

  /**
   * Adds instructions of one block. The sample's active lanes stand for all the block's runs.
   *
   * @param threads how often the block ran, counted once for each lane
   */
  public void add(int blockInstructions, long threads, long sampledThreads, long sampledWaves) {
    instructions = Signed.add(instructions, Unsigned.multiply(threads, blockInstructions));
    sampled = Signed.add(sampled, Unsigned.multiply(sampledThreads, blockInstructions));
    if (sampledThreads > 0 && sampledWaves > 0) {
      double executed = (double) threads * blockInstructions;
      measured += executed;
      issued += executed * sampledWaves / sampledThreads;
    }
  }

  /** Counted once for each lane. */
  public long instructions() {
    return instructions;
  }

  /** The part of the instructions that the sample executed, from 0 to 1. */
  public double sampledShare() {
    return instructions == 0 ? 1 : (double) sampled / instructions;
  }

  /** False if the sample never got here. */
  public boolean hasLanes() {
    return issued > 0;
  }

  public double activeLanes() {
    return Math.min(ProfiledFunction.WAVE_SIZE, measured / issued);
  }

  /** The active lanes, as every format shows them. */
  public String lanesText() {
    if (!hasLanes()) {
      return instructions == 0 ? "-" : "not sampled";
    }
    return String.format(Locale.ROOT, "%.1f", activeLanes());
  }

  /** From 0 to 1. */
  public double shareOf(Work whole) {
    return (double) instructions / Math.max(1, whole.instructions);
  }

  public String percentOf(Work whole) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * shareOf(whole));
  }

  public double activeShare() {
    return activeLanes() / ProfiledFunction.WAVE_SIZE;
  }

  /** Whether the active lanes round to all of them, with one decimal. */
  public boolean isNearlyFull() {
    return activeLanes() >= ProfiledFunction.WAVE_SIZE - 0.05;
  }

  /** An estimate of the instructions that lanes sat out while their wave ran them. */
  public long idleWork() {
    return Math.max(0, Math.round(issued * ProfiledFunction.WAVE_SIZE - measured));
  }
}
