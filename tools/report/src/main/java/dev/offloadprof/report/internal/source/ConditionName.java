package dev.offloadprof.report.internal.source;

/**
 * What a report calls a condition. Any of the parts may be empty.
 *
 * @param before words such as "condition 2 of 3 in", if the code is not just the condition
 * @param after words such as "in CHECK"
 * @param order sorts the conditions of one argument of a macro as they stand in the source
 */
public record ConditionName(String before, String code, String after, int order) {
  public ConditionName(String before, String code, String after) {
    this(before, code, after, 0);
  }

  @Override
  public String toString() {
    return (before + " " + code + " " + after).strip();
  }
}
