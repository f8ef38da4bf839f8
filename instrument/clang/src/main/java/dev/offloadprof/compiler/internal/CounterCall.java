package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A call that adds 0 or 1 to a counter known at compile time. Any other call to the runtime stays
 * as it is, and takes the general path.
 *
 * @param step {@code 0}, {@code 1} or the name of a value
 */
record CounterCall(Counter counter, String step) {
  /** Reads an instruction, given the names of the function's values that are 0 or 1. */
  static Optional<CounterCall> parse(Instruction call, Set<String> booleans) {
    if (!call.callee().equals("__llvm_profile_instrument_gpu") || call.arguments().size() != 3) {
      return Optional.empty();
    }
    // The optimiser adds these attributes to only some of a counter's calls.
    List<Phrase> arguments =
        call.arguments().stream().map(each -> each.without("nonnull", "noundef")).toList();
    String step = arguments.get(2).last().text();
    if (arguments.stream().limit(2).anyMatch(address -> address.contains(Token::isLocal))
        || !(step.equals("0") || step.equals("1") || booleans.contains(step))) {
      return Optional.empty();
    }
    return Optional.of(
        new CounterCall(
            new Counter(arguments.get(0).toString(), arguments.get(1).toString()), step));
  }

  /** The names of the integers in these blocks that are 0 or 1. */
  static Set<String> booleansOf(List<Block> blocks) {
    return blocks.stream()
        .flatMap(block -> block.instructions().stream())
        .filter(extension -> extension.is("zext") && extension.has("i1"))
        .map(Instruction::result)
        .collect(Collectors.toSet());
  }

  boolean addsNothing() {
    return step.equals("0");
  }

  /** Whether the step may differ between lanes, as that of a {@code select} does. */
  boolean isSelect() {
    return step.startsWith("%");
  }
}
