package dev.offloadprof.ptx.syntax;

import java.util.List;

/**
 * A declared register, parameter or variable.
 *
 * @param qualifiers the directives before the name, without their dots and without {@code align}
 * @param alignment 0 if it is that of the type
 * @param length the product of its dimensions; 0 for {@code name[]} with no initialiser
 * @param range 10 for {@code %r<10>}, which declares {@code %r0} to {@code %r9}; else 0
 */
public record Variable(
    String name,
    List<String> qualifiers,
    int alignment,
    long length,
    int range,
    List<Operand> initialValues) {

  /** What a function returns and takes. */
  public record Signature(List<Variable> results, List<Variable> parameters) {}

  public boolean is(String qualifier) {
    return qualifiers.contains(qualifier);
  }
}
