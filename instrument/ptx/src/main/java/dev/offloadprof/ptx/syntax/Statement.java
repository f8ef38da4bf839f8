package dev.offloadprof.ptx.syntax;

import java.util.List;

/** One item of a function's body. */
public sealed interface Statement
    permits Instruction,
        Statement.Label,
        Statement.JumpTable,
        Statement.CallSignature,
        Statement.Declaration,
        Statement.Other {

  record Label(String name) implements Statement {}

  /** {@code name: .branchtargets a, b;} */
  record JumpTable(String name, List<String> labels) implements Statement {}

  /** {@code name: .callprototype ...;} or {@code name: .calltargets ...;}, without the name. */
  record CallSignature(String name, TextRange directive) implements Statement {}

  /**
   * Declares registers or variables.
   *
   * @param isNested whether it stands in braces within the body
   * @param isPerThread false for shared, global and constant memory
   */
  record Declaration(TextRange text, boolean isNested, boolean isPerThread) implements Statement {}

  /** A brace, or a directive such as {@code .loc} or {@code .pragma}. */
  record Other(TextRange text) implements Statement {}
}
