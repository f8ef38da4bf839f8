package dev.offloadprof.ptx.flow;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.Operand;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Proves how many turns a loop that ends can take, so that its counters may be narrow. It knows
 * loops whose last block steps a 32-bit register and goes round again by comparing it.
 */
public final class TripBounds {
  public static final double UNKNOWN = Double.POSITIVE_INFINITY;

  private static final double VALUES = 0x1p32;

  /** An instruction without a guard that writes a register. */
  private record Definition(List<String> opcode, List<Operand> operands, int index) {
    boolean is(String name) {
      return opcode.get(0).equals(name);
    }

    boolean isOn32Bits() {
      return List.of("s32", "u32", "b32").contains(opcode.get(opcode.size() - 1));
    }

    /** Empty if that operand is no plain register. */
    String register(int operand) {
      return operands.get(operand) instanceof Operand.Name name && name.offset() == 0
          ? name.name()
          : "";
    }

    OptionalLong constant(int operand) {
      return operands.get(operand) instanceof Operand.Whole whole
          ? OptionalLong.of(whole.value() << Integer.SIZE >> Integer.SIZE)
          : OptionalLong.empty();
    }
  }

  private final PtxModule module;
  private final Loops.Loop loop;
  private final Block before;
  private final Block latch;
  private final boolean hasOneExit;

  private TripBounds(
      PtxModule module, Loops.Loop loop, Block before, Block latch, boolean hasOneExit) {
    this.module = module;
    this.loop = loop;
    this.before = before;
    this.latch = latch;
    this.hasOneExit = hasOneExit;
  }

  /** The most times that a thread runs the loop's first block between entering and leaving it. */
  public static double of(PtxModule module, Loops loops, Loops.Loop loop) {
    Block head = loop.blocks().get(0);
    List<Edge> entries =
        loop.blocks().stream()
            .flatMap(block -> block.incoming().stream())
            .filter(edge -> !loops.contains(loop, edge.from()))
            .toList();
    List<Edge> returns =
        head.incoming().stream().filter(edge -> loops.contains(loop, edge.from())).toList();
    if (entries.size() != 1 || returns.size() != 1 || loops.mayHideLoops(loop)) {
      return UNKNOWN;
    }
    Edge back = returns.get(0);
    Instruction jump = back.from().last();
    Instruction.Guard guard = jump == null ? null : jump.guard();
    boolean runsOnceATurn = loops.depthOf(back.from()) == loops.depthOf(head);
    if (guard == null
        || guard.isNegated()
        || back.kind() != Edge.Kind.BRANCH
        || !runsOnceATurn
        || !entries.get(0).to().equals(head)) {
      return UNKNOWN;
    }
    List<Edge> exits = loops.exitsOf(loop);
    boolean hasOneExit = exits.size() == 1 && exits.get(0).from().equals(back.from());
    try {
      return new TripBounds(module, loop, entries.get(0).from(), back.from(), hasOneExit)
          .whileTrue(guard.register(), back.from().instructions().size());
    } catch (CodeObjectException unknownOperand) {
      return UNKNOWN;
    }
  }

  /** The loop goes on only if this predicate is true at an instruction of the latch. */
  private double whileTrue(String predicate, int usedAt) throws CodeObjectException {
    Definition test = onlyDefinition(predicate).filter(found -> found.index < usedAt).orElse(null);
    if (test == null || test.operands.size() != 3 || test.register(0).isEmpty()) {
      return UNKNOWN;
    } else if (test.is("and")) {
      // Each side is then one of two ways out.
      TripBounds shared = new TripBounds(module, loop, before, latch, false);
      return Math.min(
          shared.whileCompared(test.register(1), test.index),
          shared.whileCompared(test.register(2), test.index));
    }
    return whileCompared(predicate, usedAt);
  }

  private double whileCompared(String predicate, int usedAt) throws CodeObjectException {
    Definition test = onlyDefinition(predicate).filter(found -> found.index < usedAt).orElse(null);
    if (test == null
        || !test.is("setp")
        || test.opcode.size() != 3
        || !test.isOn32Bits()
        || test.register(0).isEmpty()) {
      return UNKNOWN;
    }
    String counter = test.register(1);
    Definition step =
        onlyDefinition(counter).filter(found -> found.index < test.index).orElse(null);
    boolean limitStays =
        test.constant(2).isPresent()
            || (isRegister(test.register(2)) && !isWrittenInLoop(test.register(2)));
    if (step == null
        || !limitStays
        || step.opcode.size() != 2
        || !step.isOn32Bits()
        || step.operands.size() != 3
        || !step.register(1).equals(counter)
        || step.constant(2).orElse(0) == 0) {
      return UNKNOWN;
    }
    long by = step.constant(2).getAsLong();
    String comparison = test.opcode.get(1);
    if (step.is("shl") || step.is("shr")) {
      // Soon the register changes no more, and a loop that has not ended then never will.
      return hasOneExit ? Integer.SIZE + 1 : UNKNOWN;
    } else if (!step.is("add")) {
      return UNKNOWN;
    }
    OptionalLong start = startOf(counter);
    OptionalLong limit = test.constant(2);
    if (start.isPresent() && limit.isPresent() && by > 0 && start.getAsLong() >= 0) {
      long distance = limit.getAsLong() - start.getAsLong();
      boolean meetsLimit = comparison.equals("ne") && distance % by == 0;
      boolean passesLimit = comparison.equals("lt") && limit.getAsLong() + by <= Integer.MAX_VALUE;
      if (distance > 0 && (meetsLimit || passesLimit)) {
        return Math.ceil((double) distance / (double) by);
      }
    }
    if (comparison.equals("lt") && by == 1 && start.orElse(-1) == 0) {
      return VALUES - 1;
    }
    // After so many turns the register has had every value that it ever will.
    return hasOneExit ? VALUES / (double) Long.lowestOneBit(by) : UNKNOWN;
  }

  /** Not a special one such as the clock, which changes by itself. */
  private static boolean isRegister(String name) {
    return name.matches("%r\\d+");
  }

  /**
   * Empty unless the latch writes the register, for all lanes, and nothing else in the loop does.
   */
  private Optional<Definition> onlyDefinition(String register) throws CodeObjectException {
    int writes = 0;
    for (Block block : loop.blocks()) {
      writes += writesIn(block, register).size();
    }
    return writes == 1 ? lastDefinition(latch, register) : Optional.empty();
  }

  private boolean isWrittenInLoop(String register) throws CodeObjectException {
    for (Block block : loop.blocks()) {
      if (!writesIn(block, register).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private OptionalLong startOf(String register) throws CodeObjectException {
    Definition last = lastDefinition(before, register).orElse(null);
    return last != null
            && last.is("mov")
            && last.operands.size() == 2
            && !last.register(0).isEmpty()
        ? last.constant(1)
        : OptionalLong.empty();
  }

  private Optional<Definition> lastDefinition(Block block, String register)
      throws CodeObjectException {
    List<Integer> writes = writesIn(block, register);
    if (writes.isEmpty()) {
      return Optional.empty();
    }
    int index = writes.get(writes.size() - 1);
    Instruction instruction = block.instructions().get(index);
    List<String> opcode = List.of(instruction.opcode().split("\\.", -1));
    return instruction.guard() == null
        ? Optional.of(new Definition(opcode, module.operandsOf(instruction), index))
        : Optional.empty();
  }

  /** An instruction writes at most what its first operand names. */
  private List<Integer> writesIn(Block block, String register) throws CodeObjectException {
    List<Integer> indices = new ArrayList<>();
    for (int i = 0; i < block.instructions().size() && !register.isEmpty(); i++) {
      Instruction instruction = block.instructions().get(i);
      if (module.textOf(instruction.text()).contains(register)
          && module.operandsOf(instruction).stream()
              .limit(1)
              .anyMatch(first -> names(first, register))) {
        indices.add(i);
      }
    }
    return indices;
  }

  private static boolean names(Operand operand, String register) {
    List<Operand> parts = List.of();
    if (operand instanceof Operand.Vector vector) {
      parts = vector.elements();
    } else if (operand instanceof Operand.Arguments results) {
      parts = results.elements();
    } else if (operand instanceof Operand.Pair pair) {
      parts = List.of(pair.first(), pair.second());
    }
    return (operand instanceof Operand.Name name && name.name().equals(register))
        || parts.stream().anyMatch(part -> names(part, register));
  }
}
