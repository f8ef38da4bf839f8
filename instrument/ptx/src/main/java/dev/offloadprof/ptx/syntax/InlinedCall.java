package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.List;

/**
 * A copy of a function within another one. Even unoptimised code has these, for {@code
 * __forceinline__}, and only its DWARF sections tell where they are.
 *
 * @param name the mangled name of the function that was copied
 * @param definition where that is defined
 */
public record InlinedCall(
    String name, SourceLocation definition, String startLabel, String endLabel) {

  /** Each call comes before those that are inlined into it. */
  public static List<InlinedCall> findIn(PtxModule module) throws CodeObjectException {
    return new DwarfReader(module).inlinedCalls();
  }
}
