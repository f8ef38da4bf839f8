package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.B64;
import static dev.offloadprof.mock.internal.ptx.number.Type.U64;

import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Lanes;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import dev.offloadprof.mock.internal.ptx.machine.Wave;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.List;
import java.util.Optional;

/** Calls, and the ways out of a function. */
final class Calls {
  private Calls() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    switch (it.opcode().name()) {
      case "call" -> call(it);
      case "ret" -> it.emitSteering(Lanes::returnToCaller);
      case "exit" -> it.emitSteering(Lanes::exit);
      case "trap", "brkpt" ->
          it.emit(
              (lanes, mask) -> {
                throw new Fault(Fault.Kind.LAUNCH_FAILURE, "trapped");
              });
      default -> {
        return false;
      }
    }
    it.opcode().take("uni");
    return true;
  }

  /**
   * {@code call (results), function, (arguments), prototype;} where only the function is needed.
   */
  private static void call(Decoding it) {
    int at = it.operand(0) instanceof Operand.Arguments ? 1 : 0;
    List<Slot> results = at == 1 ? slots(it, 0) : List.of();
    List<Slot> arguments = slots(it, at + 1);
    if (it.operand(at) instanceof Operand.Name name && it.names().symbol(name.name()).isEmpty()) {
      Optional<Decoding.LaneAction> builtIn = SystemCalls.named(name.name(), arguments, results);
      if (builtIn.isPresent()) {
        it.emitForEachLane(builtIn.get());
        return;
      }
    }
    Register pointer = it.input(at, U64);
    Linkage linkage = it.names().linkage();
    it.emitSteering(
        lanes -> {
          Frame frame = lanes.frame();
          for (int left = lanes.mask(); left != 0; ) {
            long target = pointer.get(frame, Integer.numberOfTrailingZeros(left));
            int same = 0;
            for (int lane = 0; lane < Wave.SIZE; lane++) {
              same |= pointer.get(frame, lane) == target ? left & 1 << lane : 0;
            }
            left &= ~same;
            lanes.part(same).call(linkage.routineAt(target), arguments, results);
          }
        });
  }

  private static List<Slot> slots(Decoding it, int index) {
    if (index >= it.operandCount() || !(it.operand(index) instanceof Operand.Arguments list)) {
      return List.of();
    }
    return list.elements().stream().map(operand -> slot(it, operand)).toList();
  }

  private static Slot slot(Decoding it, Operand operand) {
    Optional<Slot> declared =
        operand instanceof Operand.Name name ? it.names().slot(name.name()) : Optional.empty();
    return declared.orElseGet(() -> new Slot.InRegister(it.input(operand, B64)));
  }
}
