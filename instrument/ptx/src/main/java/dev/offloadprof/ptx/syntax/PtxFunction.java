package dev.offloadprof.ptx.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kernel or a device function with its body.
 *
 * @param text from {@code .entry} or {@code .func} to the closing brace
 * @param line where that text starts
 * @param bodyStart the offset of the opening brace
 * @param registerLimit its {@code .maxnreg} directive, if it has one
 * @param boundsItsWorkgroups whether it declares their size, which the assembler then allows for
 * @param definition what its first {@code .loc} says
 * @param jumps for the index of each branch, the indices of its labels, in a jump table's order
 */
public record PtxFunction(
    String name,
    boolean isKernel,
    TextRange text,
    int line,
    int bodyStart,
    @Nullable RegisterLimit registerLimit,
    boolean boundsItsWorkgroups,
    @Nullable SourceLocation definition,
    List<Statement> statements,
    Map<Integer, List<Integer>> jumps) {

  public record RegisterLimit(TextRange text, int registers) {}

  public List<Instruction> instructions() {
    return statements.stream()
        .filter(Instruction.class::isInstance)
        .map(Instruction.class::cast)
        .toList();
  }

  /** The instruction at an index of {@link #statements}. */
  public Instruction instruction(int index) {
    return (Instruction) statements.get(index);
  }

  /** Whether it has an instruction whose opcode starts so. */
  public boolean uses(String opcode) {
    return instructions().stream().anyMatch(instruction -> instruction.opcode().startsWith(opcode));
  }
}
