package dev.offloadprof.ptx.syntax;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One PTX instruction.
 *
 * @param line where it starts in the module's text
 * @param opcode with its modifiers, such as {@code setp.lt.s32}
 * @param operands the names and numbers outside brackets; only read where {@link Kind} says so
 * @param location from the last {@code .loc} before it
 * @param startsLocation whether that directive comes after the previous instruction
 */
public record Instruction(
    TextRange text,
    int line,
    @Nullable Guard guard,
    Kind kind,
    String opcode,
    List<String> operands,
    @Nullable SourceLocation location,
    boolean startsLocation)
    implements Statement {

  /** The predicate that decides whether an instruction has any effect. */
  public record Guard(String register, boolean isNegated) {
    public Guard opposite() {
      return new Guard(register, !isNegated);
    }

    @Override
    public String toString() {
      return (isNegated ? "@!" : "@") + register;
    }
  }

  /** What an instruction means for counting. */
  public enum Kind {
    /** Its operand is a label. */
    BRANCH,
    /** Its operands are an index and a jump table. */
    TABLE_BRANCH,
    /** Its operands are a function, or a register and a signature. */
    CALL,
    RETURN,
    /** Ends the thread, also from within a called function. */
    EXIT,
    /** Ends the launch with an error, after which no counter can be read. */
    TRAP,
    /** Its first operand is the predicate that it sets. */
    COMPARE,
    /** Its operands are a predicate and its new value. */
    COPY_PREDICATE,
    /** The same, for the opposite value. */
    NEGATE_PREDICATE,
    /** Copies a value, or passes one to or from a call. */
    MOVE,
    /** Waits for other threads. Its operands are read. */
    BARRIER,
    /** Reads global memory in a way that can wait for another kernel or the host. */
    POLL,
    OTHER;

    static Kind of(String opcode) {
      int dot = opcode.indexOf('.');
      boolean isOnPredicates = opcode.endsWith(".pred");
      return switch (dot < 0 ? opcode : opcode.substring(0, dot)) {
        case "bra" -> BRANCH;
        case "brx" -> TABLE_BRANCH;
        case "call" -> CALL;
        case "ret" -> RETURN;
        case "exit" -> EXIT;
        case "trap" -> TRAP;
        case "setp" -> COMPARE;
        case "mov" -> isOnPredicates ? COPY_PREDICATE : MOVE;
        case "not" -> isOnPredicates ? NEGATE_PREDICATE : OTHER;
        case "bar", "barrier", "griddepcontrol" -> BARRIER;
        case "ld", "st", "atom" -> ofMemoryAccess(opcode);
        default -> OTHER;
      };
    }

    private static Kind ofMemoryAccess(String opcode) {
      if (opcode.contains(".param")) {
        return MOVE;
      } else if (opcode.startsWith("st") || opcode.contains(".shared")) {
        return OTHER;
      }
      List<String> signs =
          opcode.startsWith("ld")
              ? List.of(".volatile", ".acquire", ".relaxed")
              : List.of(".cas", ".exch");
      return signs.stream().anyMatch(opcode::contains) ? POLL : OTHER;
    }

    /** How many operands it must have; empty if they are not read. */
    OptionalInt fewestOperands() {
      return switch (this) {
        case BARRIER -> OptionalInt.of(0);
        case BRANCH, CALL -> OptionalInt.of(1);
        case TABLE_BRANCH, COMPARE, COPY_PREDICATE, NEGATE_PREDICATE -> OptionalInt.of(2);
        default -> OptionalInt.empty();
      };
    }
  }

  /** Whether this calls through a function pointer. */
  public boolean isIndirectCall() {
    return kind == Kind.CALL && operands.size() > 1;
  }
}
