package dev.offloadprof.mock.internal.ptx.machine;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A decoded function. Its steps are in the order of {@code BlockOrder}. */
public final class Routine {
  private static final long GARBAGE = 0xA5A5A5A5A5A5A5A5L;

  private final Step[] steps;
  private final long[] initialValues;
  private final int localBytes;
  private final List<Slot> parameters;
  private final List<Slot> results;

  /** The constants are registers that nothing writes; the map gives the number for each value. */
  public Routine(
      List<Step> steps,
      int registerCount,
      Map<Long, Integer> constants,
      int localBytes,
      List<Slot> parameters,
      List<Slot> results) {
    this.steps = steps.toArray(Step[]::new);
    this.initialValues = new long[registerCount];
    Arrays.fill(initialValues, GARBAGE);
    constants.forEach((value, number) -> initialValues[number] = value);
    this.localBytes = localBytes;
    this.parameters = parameters;
    this.results = results;
  }

  Step step(int index) {
    return steps[index];
  }

  Values[] newRegisters() {
    return Arrays.stream(initialValues).mapToObj(Values::new).toArray(Values[]::new);
  }

  int localBytes() {
    return localBytes;
  }

  List<Slot> parameters() {
    return parameters;
  }

  List<Slot> results() {
    return results;
  }
}
