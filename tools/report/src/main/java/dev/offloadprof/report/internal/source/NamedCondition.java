package dev.offloadprof.report.internal.source;

import dev.offloadprof.report.internal.model.Status;

/** A condition as a report shows it: its name, and how often it was true and false. */
public record NamedCondition(
    int line,
    ConditionName name,
    boolean canBeTrue,
    long trueCount,
    boolean canBeFalse,
    long falseCount,
    Status status) {
  public static final String NEVER_TRUE = "never true";
  public static final String NEVER_FALSE = "never false";
  public static final String NEVER_EVALUATED = "never evaluated";

  /** What it lacks, or nothing if it took every side that it can, or is not counted. */
  public String miss() {
    if (status != Status.COUNTED) {
      return "";
    }
    boolean lacksTrue = canBeTrue && trueCount == 0;
    boolean lacksFalse = canBeFalse && falseCount == 0;
    if (lacksTrue) {
      return lacksFalse ? NEVER_EVALUATED : NEVER_TRUE;
    }
    return lacksFalse ? NEVER_FALSE : "";
  }
}
