package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.B64;
import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;

import dev.offloadprof.mock.internal.ptx.machine.Action;
import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Lanes;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import dev.offloadprof.mock.internal.ptx.machine.Step;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One instruction on its way to a step: its operands become registers, and its work actions. */
final class Decoding {
  /** What an instruction does in one lane. */
  interface LaneAction {
    void run(Frame frame, int lane);
  }

  private final Opcode opcode;
  private final List<Operand> operands;
  private final Names names;
  private final List<Action> actions = new ArrayList<>();
  private boolean steers;

  Decoding(Opcode opcode, List<Operand> operands, Names names) {
    this.opcode = opcode;
    this.operands = operands;
    this.names = names;
  }

  Opcode opcode() {
    return opcode;
  }

  Names names() {
    return names;
  }

  int operandCount() {
    return operands.size();
  }

  Operand operand(int index) {
    opcode.require(index < operands.size());
    return operands.get(index);
  }

  /** The elements of a vector, the two sides of {@code a|b}, or else the operand alone. */
  List<Operand> parts(int index) {
    Operand operand = operand(index);
    if (operand instanceof Operand.Pair pair) {
      return List.of(pair.first(), pair.second());
    }
    return operand instanceof Operand.Vector vector ? vector.elements() : List.of(operand);
  }

  void emit(Action action) {
    actions.add(action);
  }

  void emitForEachLane(LaneAction action) {
    emit(
        (lanes, mask) -> {
          for (int left = mask; left != 0; left &= left - 1) {
            action.run(lanes.frame(), Integer.numberOfTrailingZeros(left));
          }
        });
  }

  /** For what moves lanes or makes them wait. It gets those that the guard lets through. */
  void emitSteering(Consumer<Lanes> action) {
    steers = true;
    emit((lanes, mask) -> action.accept(lanes.part(mask)));
  }

  /** For an action that only some times stops the lanes. */
  void maySteer() {
    steers = true;
  }

  /** The usual form: the first operand is the result, and the others are read as these types. */
  void compute(Type result, Formula formula, Type... types) {
    opcode.require(operands.size() == 1 + types.length);
    Register[] inputs = new Register[types.length];
    Arrays.setAll(inputs, i -> input(1 + i, types[i]));
    compute(output(0, result), formula, inputs);
  }

  /** The same, with that many inputs, and all of the instruction's type. */
  void compute(int inputs, Formula formula) {
    Type[] types = new Type[inputs];
    Arrays.fill(types, opcode.type());
    compute(opcode.type(), formula, types);
  }

  Register compute(Register result, Formula formula, Register... inputs) {
    IntFunction<Register> input = i -> i < inputs.length ? inputs[i] : names.constant(0, B64);
    emit(
        new Compute(
            result, formula, input.apply(0), input.apply(1), input.apply(2), input.apply(3)));
    return result;
  }

  Register input(int index, Type type) {
    return input(operand(index), type);
  }

  /** What is neither a register nor a constant is computed into a new register first. */
  Register input(Operand operand, Type type) {
    if (operand instanceof Operand.Name name) {
      return named(name, type);
    } else if (operand instanceof Operand.Not not) {
      Register predicate = named(new Operand.Name(not.predicate(), 0), PRED);
      return compute(names.newRegister(PRED), (a, b, c, d) -> ~a, predicate);
    } else if (operand instanceof Operand.Arguments list && list.elements().size() == 1) {
      return input(list.elements().get(0), type); // A constant in parentheses.
    }
    return names.constant(Literals.bits(operand, type).orElseThrow(opcode::unknown), type);
  }

  Register output(int index, Type type) {
    return output(operand(index), type);
  }

  Register output(Operand operand, Type type) {
    if (!(operand instanceof Operand.Name name)) {
      throw opcode.unknown();
    } else if (name.name().equals("_")) {
      return names.newRegister(type);
    } else if (names.slot(name.name()).orElse(null) instanceof Slot.InRegister slot) {
      return new Register(slot.register().number(), type);
    }
    throw Fault.unsupported("the register " + name.name());
  }

  Step toStep(@Nullable Register guard, boolean isGuardNegated, Supplier<String> place) {
    opcode.requireAllTaken();
    Action[] all = actions.toArray(Action[]::new);
    Action inTurn =
        (lanes, mask) -> {
          for (Action action : all) {
            action.run(lanes, mask);
          }
        };
    return new Step(guard, isGuardNegated, all.length == 1 ? all[0] : inTurn, steers, place);
  }

  private Register named(Operand.Name name, Type type) {
    long offset = name.offset();
    Slot slot = names.slot(name.name()).orElse(null);
    if (slot instanceof Slot.InRegister held) {
      Register register = new Register(held.register().number(), type);
      return offset == 0
          ? register
          : compute(names.newRegister(type), (a, b, c, d) -> a + offset, register);
    }
    Optional<Linkage.Symbol> symbol = names.symbol(name.name());
    if (slot == null && symbol.isPresent()) {
      return names.constant(symbol.get().address() + offset, type);
    }
    SpecialRegisters.Reading reading =
        slot instanceof Slot.InFrame variable
            ? (frame, lane) -> offset + frame.base() + variable.start()
            : SpecialRegisters.named(name.name());
    Register value = names.newRegister(type);
    if (SpecialRegisters.differsByLane(name.name())) {
      emitForEachLane((frame, lane) -> value.set(frame, lane, reading.of(frame, lane)));
    } else {
      emit((lanes, mask) -> value.fill(lanes.frame(), -1, reading.of(lanes.frame(), 0)));
    }
    return value;
  }
}
