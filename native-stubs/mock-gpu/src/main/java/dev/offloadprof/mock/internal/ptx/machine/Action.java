package dev.offloadprof.mock.internal.ptx.machine;

/** What an instruction does. */
public interface Action {
  /** The mask has a bit for each of the lanes that the instruction's guard lets through. */
  void run(Lanes lanes, int mask);
}
