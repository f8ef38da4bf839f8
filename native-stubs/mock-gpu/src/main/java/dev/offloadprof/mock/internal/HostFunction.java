package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Turns a device function into what one lane runs on the host. It stops where {@link Stops} says,
 * and each access first asks the mock where the bytes are.
 */
final class HostFunction {
  private static final String[] ORDERINGS = {
    "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"
  };

  private final HostUnit unit;
  private final IrFunction function;
  private final Positions positions;

  /** Code for the top of the entry block, which computes the addresses that phis name. */
  private final StringBuilder prologue = new StringBuilder();

  private final StringBuilder out = new StringBuilder();
  private final Addresses addressesInPhis;
  private int temporaries;

  /**
   * Whether the lane has only read since it stopped in this block, so no other can have written.
   */
  private boolean hasOnlyRead;

  HostFunction(HostUnit unit, IrFunction function) {
    this.unit = unit;
    this.function = function;
    this.positions = new Positions(unit.program, function);
    this.addressesInPhis = new Addresses(unit, instruction -> value(prologue, instruction));
  }

  String translate() {
    for (int block = 0; block < function.blocks().size(); block++) {
      block(block);
    }
    String entry = function.blocks().get(0).heading().source();
    return Syntax.forHost(function) + " {\n" + entry + prologue + out + "}\n";
  }

  private void block(int index) {
    Block block = function.blocks().get(index);
    out.append(index == 0 ? "" : block.heading().source());
    Optional<String> loopStop = positions.onEntering(index).map(edges -> value("phi i32 " + edges));
    hasOnlyRead = false;
    for (int i = 0; i < block.instructions().size(); i++) {
      Instruction instruction = block.instructions().get(i);
      if (instruction.is("phi")) {
        emit(addressesInPhis.replaceIn(Syntax.forHost(instruction)));
      } else if (!instruction.opcode().startsWith("#dbg_")
          && !Operations.isHint(instruction.callee())) {
        loopStop.ifPresent(this::stopAt);
        loopStop = Optional.empty();
        instruction(instruction, positions.of(index, i));
      }
    }
  }

  private void instruction(Instruction original, int position) {
    Phrase plain = Syntax.forHost(original);
    Instruction code =
        new Instruction(
            plain.mentions("")
                ? new Addresses(unit, this::value).replaceIn(plain)
                : plain.toString());
    boolean readsShared = original.is("load") && Stops.touchesShared(original);
    if (Stops.touchesShared(original)
        && !Stops.watches(original)
        && !(readsShared && hasOnlyRead)) {
      stopAt(position);
    }
    hasOnlyRead = readsShared || (hasOnlyRead && !unit.program.stops.mayStop(original));

    if (Stops.isAccess(original) && !Stops.isPrivate(original)) {
      access(code, Stops.watches(original), position);
    } else if (Stops.isBlockOperation(original)) {
      blockOperation(code);
    } else if (original.isCall()) {
      call(code, original, position);
    } else if (original.is("fence")) {
      stopAt(position);
    } else if (original.is("unreachable") || original.is("va_arg")) {
      String type = original.is("va_arg") ? code.operand(1).toString() : "void";
      emit(operation(original, original.opcode(), position, type, List.of()));
      emit(original.is("unreachable") ? "unreachable" : "");
    } else if (original.is("ptrtoint") && code.operand(0).get(0).is("ptr")) {
      String pointer = value("call ptr @mock_lane_number(" + code.operand(0).before("to") + ")");
      emit(code.result() + " = ptrtoint ptr " + pointer + " " + code.operand(0).from("to"));
    } else if (original.opcode().matches("[su](div|rem)")) {
      division(code);
    } else {
      emit(code);
    }
  }

  private void access(Instruction code, boolean watches, int position) {
    int index = Stops.addressIndex(code);
    String size = storeSize(code.operand(1 - index).without("atomic", "volatile").get(0));
    List<Phrase> parts = code.split();
    Phrase operand = parts.get(index);
    String address = operand.from("ptr").before(ORDERINGS) + ", " + size;
    String bytes =
        watches
            ? value("call ptr @mock_lane_watch(" + address + ", i32 " + position + ")")
            : value("call ptr @mock_lane_access(" + address + ")");
    List<String> texts = new ArrayList<>(parts.stream().map(Phrase::toString).toList());
    texts.set(index, operand.before("ptr") + " ptr " + bytes + " " + operand.from(ORDERINGS));
    if (!code.has(ORDERINGS)) {
      // AMD's GPUs allow a misaligned vector, which would crash the host.
      texts.replaceAll(text -> text.startsWith("align ") ? "align 1" : text);
    }
    emit(String.join(", ", texts));
  }

  /** A vector of three is padded in an array, but an access to it touches only the three. */
  private static String storeSize(Token type) {
    boolean isVector = type.open().equals("<") && type.inner().has("x");
    return Syntax.sizeOf(isVector ? "[" + type.inner() + "]" : type.toString());
  }

  private void blockOperation(Instruction call) {
    List<Phrase> arguments = call.arguments();
    Phrase length = arguments.get(2).without("noundef", "immarg", "range");
    String size =
        length.get(0).is("i64") ? length.toString() : "i64 " + value("zext " + length + " to i64");
    StringJoiner list = new StringJoiner(", ", Syntax.target(call).text() + "(", ")");
    for (Phrase argument : arguments) {
      list.add(
          argument.get(0).is("ptr")
              ? "ptr " + value("call ptr @mock_lane_access(" + argument + ", " + size + ")")
              : argument.toString());
    }
    emit("call void " + list);
  }

  private void call(Instruction code, Instruction original, int position) {
    Token target = Syntax.target(code);
    String name = code.callee();
    if (Operations.isPortable(name)) {
      emit(code);
    } else if (target.isLocal() || unit.hasBodyFor(name)) {
      String callee =
          target.isLocal()
              ? value("call ptr @mock_lane_callee(ptr " + target.text() + ")")
              : target.text();
      emit("call void @mock_lane_enter(i32 " + position + ")");
      emit(code.before(target.text()) + " " + callee + "(" + target.inner() + ")");
      emit("call void @mock_lane_leave()");
    } else {
      // The parameters of a variadic function follow the type of its result.
      List<Token> head = Syntax.tokens(code.before("asm", target.text()));
      head.removeIf(token -> token.open().equals("("));
      String type = head.get(head.size() - 1).toString();
      emit(operation(original, nameOf(code), position, type, target.inner().split()));
    }
  }

  private static String nameOf(Instruction call) {
    if (!call.has("asm")) {
      return call.callee().isEmpty() ? "a call of a fixed address" : call.callee();
    }
    // With no code it only hides a value from the optimiser.
    return call.assembly().isBlank()
        ? "empty_assembly"
        : "the inline assembly \"" + call.assembly().strip().replaceAll("\\s+", " ") + "\"";
  }

  private String operation(
      Instruction original, String name, int position, String type, List<Phrase> arguments) {
    return (original.result().isEmpty() ? "" : original.result() + " = ")
        + unit.operations.call(name, unit.places.of(original), position, type, arguments);
  }

  /** A GPU goes on with some number where the host would end the process. So this divides by 1. */
  private void division(Instruction code) {
    Phrase dividend = code.operand(0).without("exact");
    Token type = dividend.get(0);
    String divisor = type + " " + code.operand(1);
    String flag = type.open().isEmpty() ? "i1" : "<" + type.inner().get(0) + " x i1>";
    String isBad = value("icmp eq " + divisor + ", zeroinitializer");
    if (code.opcode().startsWith("s")) {
      // Only 0 and the lowest number are their own negatives.
      String negated = value("sub " + type + " zeroinitializer, " + dividend.skip(1));
      String isLowest = value("icmp eq " + dividend + ", " + negated);
      String asMinusOne = value("sext " + flag + " " + isLowest + " to " + type);
      isBad =
          value(
              "or " + flag + " " + isBad + ", " + value("icmp eq " + divisor + ", " + asMinusOne));
    }
    String one = value("zext " + flag + " " + isBad + " to " + type);
    String safe = value("select " + flag + " " + isBad + ", " + type + " " + one + ", " + divisor);
    emit(code.result() + " = " + code.opcode() + " " + dividend + ", " + safe);
  }

  private void stopAt(Object position) {
    emit("call void @mock_lane_stop(i32 " + position + ")");
  }

  private String value(String instruction) {
    return value(out, instruction);
  }

  private String value(StringBuilder code, String instruction) {
    String name = "%mock." + temporaries++;
    code.append("  ").append(name).append(" = ").append(instruction).append('\n');
    return name;
  }

  private void emit(Object line) {
    out.append("  ").append(line).append('\n');
  }
}
