package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.List;
import java.util.Optional;

/**
 * A call with which clang's front end asks for a counter to be raised.
 *
 * @param name the global that holds the name of the counter's record
 * @param counters how many that record has
 * @param isSelect whether it counts the true side of a {@code ?:} that needs no branch
 */
record Increment(String name, int counters, int index, boolean isSelect) {
  static final String INTRINSIC = "llvm.instrprof.increment";

  static Optional<Increment> parse(Instruction call) {
    if (!call.callee().startsWith(INTRINSIC)) {
      return Optional.empty();
    }
    List<Phrase> arguments = call.arguments();
    return Optional.of(
        new Increment(
            globalIn(arguments.get(0)),
            Integer.parseInt(arguments.get(2).last().text()),
            Integer.parseInt(arguments.get(3).last().text()),
            arguments.size() > 4));
  }

  static String globalIn(Phrase pointer) {
    Token last = pointer.last();
    return (last.isGlobal() ? last : last.inner().find(Token::isGlobal)).text();
  }
}
