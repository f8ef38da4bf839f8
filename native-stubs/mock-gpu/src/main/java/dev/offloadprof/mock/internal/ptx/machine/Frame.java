package dev.offloadprof.mock.internal.ptx.machine;

import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of a function, by the lanes of a wave that made it together. */
public final class Frame {
  /** No local variable asks for more. */
  private static final int ALIGNMENT = 128;

  private static final int MOST_DEPTH = 4096;

  /** The caller's frame, the step after the call, and where the caller wants the results. */
  record Return(Frame frame, int step, List<Slot> results) {}

  private final Wave wave;
  private final Routine routine;
  private final @Nullable Return back;
  private final Deque<Values[]> spare;
  private final Values[] registers;
  private final int base;
  private final int depth;
  private int lanesInside;

  Frame(Wave wave, Routine routine, @Nullable Return back, int mask) {
    this.wave = wave;
    this.routine = routine;
    this.back = back;
    this.lanesInside = mask;
    this.depth = back == null ? 0 : back.frame().depth + 1;
    int callersEnd = back == null ? 0 : back.frame().base + back.frame().routine.localBytes();
    this.base = (callersEnd + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    wave.memory().growStacks(depth > MOST_DEPTH ? Integer.MAX_VALUE : base + routine.localBytes());
    this.spare = wave.launch().spareRegisters(routine);
    this.registers = spare.isEmpty() ? routine.newRegisters() : spare.pop();
  }

  public Values register(int number) {
    return registers[number];
  }

  /** The local address of its first variable. */
  public int base() {
    return base;
  }

  public Wave wave() {
    return wave;
  }

  public Memory memory() {
    return wave.memory();
  }

  Routine routine() {
    return routine;
  }

  @Nullable Return back() {
    return back;
  }

  int depth() {
    return depth;
  }

  void leave(int mask) {
    lanesInside &= ~mask;
    if (lanesInside == 0) {
      spare.push(registers);
    }
  }
}
