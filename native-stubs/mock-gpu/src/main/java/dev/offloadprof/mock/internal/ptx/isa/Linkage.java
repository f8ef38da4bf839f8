package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.machine.Routine;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.ptx.syntax.TextRange;
import java.util.Optional;

/** What a function's code can name outside itself. */
public interface Linkage {
  /** A variable or a function, by its address in its own space. */
  record Symbol(Space space, long address) {}

  Optional<Symbol> find(String name);

  /** A shared or global variable that a function's body declares there. */
  Optional<Symbol> findInBody(String name, TextRange declaration);

  /** Decodes the function at its first use. */
  Routine routineAt(long address);
}
