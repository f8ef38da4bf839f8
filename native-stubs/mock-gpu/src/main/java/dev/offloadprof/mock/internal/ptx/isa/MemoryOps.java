package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.B64;
import static dev.offloadprof.mock.internal.ptx.number.Type.F32;
import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;
import static dev.offloadprof.mock.internal.ptx.number.Type.U32;
import static dev.offloadprof.mock.internal.ptx.number.Type.U64;

import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Memory;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.mock.internal.ptx.number.FloatFormat;
import dev.offloadprof.mock.internal.ptx.number.Rounded;
import dev.offloadprof.mock.internal.ptx.number.Rounding;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.Optional;
import java.util.regex.Pattern;

/** Loads, stores and atomics. One lane runs at a time, so every order is already the strictest. */
final class MemoryOps {
  private static final Pattern ORDER_OR_HINT =
      Pattern.compile(
          "weak|volatile|relaxed|acquire|release|acq_rel|cta|cluster|gpu|sys|nc|noftz"
              + "|c[agsv]|lu|w[bt]|L[12]::.*");

  /** Lanes that see the same in so many polls in a row are taken to be waiting for others. */
  private static final int PATIENCE = 16;

  /** A lane's generic address. */
  private record Address(Register base, long offset, Space space) {
    long of(Frame frame, int lane) {
      return space.toGeneric(base.get(frame, lane) + offset);
    }
  }

  private MemoryOps() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "ld", "ldu" -> load(it, opcode.type());
      case "st" -> store(it, opcode.type());
      case "atom", "red" -> update(it, opcode.type());
      case "cp" -> copy(it);
      case "membar",
          "fence",
          "prefetch",
          "prefetchu",
          "createpolicy",
          "applypriority",
          "discard",
          "nanosleep",
          "pmevent",
          "griddepcontrol",
          "setmaxnreg" ->
          opcode.ignore(any -> true);
      default -> {
        return false;
      }
    }
    opcode.ignore(ORDER_OR_HINT.asMatchPredicate());
    return true;
  }

  private static Address address(Decoding it, int index, Optional<Space> given) {
    if (!(it.operand(index) instanceof Operand.Address address) || address.parts().size() != 1) {
      throw it.opcode().unknown();
    } else if (!(address.parts().get(0) instanceof Operand.Name name)) {
      return new Address(it.input(address.parts().get(0), U64), 0, given.orElse(Space.GLOBAL));
    } else {
      // A variable's name says its space where the instruction does not.
      Space own =
          it.names()
              .slot(name.name())
              .map(slot -> slot instanceof Slot.InFrame ? Space.LOCAL : Space.GLOBAL)
              .or(() -> it.names().symbol(name.name()).map(Linkage.Symbol::space))
              .orElse(Space.GLOBAL);
      return new Address(
          it.input(new Operand.Name(name.name(), 0), U64), name.offset(), given.orElse(own));
    }
  }

  private static Address vectorAddress(Decoding it, int index) {
    it.opcode().takeOneOf("v2", "v4", "v8");
    return address(it, index, it.opcode().takeSpace());
  }

  private static void load(Decoding it, Type type) {
    Address address = vectorAddress(it, 1);
    Register[] targets =
        it.parts(0).stream().map(part -> it.output(part, type)).toArray(Register[]::new);
    int bytes = type.bytes();
    it.emit(
        (lanes, mask) -> {
          Frame frame = lanes.frame();
          boolean isOneAddress =
              address.base().isUniform(frame) && !Space.LOCAL.holds(address.of(frame, 0));
          for (int left = mask; left != 0; left = isOneAddress ? 0 : left & (left - 1)) {
            int lane = Integer.numberOfTrailingZeros(left);
            long start = address.of(frame, lane);
            Memory.checkAlignment(start, bytes * targets.length);
            for (int i = 0; i < targets.length; i++) {
              long value = frame.memory().load(lane, start + (long) i * bytes, bytes);
              targets[i].fill(frame, isOneAddress ? mask : 1 << lane, value);
            }
          }
        });
    if (!it.opcode().takeOneOf("volatile", "acquire", "relaxed").isEmpty()) {
      watchForSpinning(it, address, targets[0]);
    }
  }

  private static void store(Decoding it, Type type) {
    Address address = vectorAddress(it, 0);
    Register[] values =
        it.parts(1).stream().map(part -> it.input(part, type)).toArray(Register[]::new);
    int bytes = type.bytes();
    it.emitForEachLane(
        (frame, lane) -> {
          long start = address.of(frame, lane);
          Memory.checkAlignment(start, bytes * values.length);
          for (int i = 0; i < values.length; i++) {
            frame.memory().store(lane, start + (long) i * bytes, bytes, values[i].get(frame, lane));
          }
        });
  }

  private static void update(Decoding it, Type type) {
    Opcode opcode = it.opcode();
    boolean returnsOld = opcode.name().equals("atom");
    int first = returnsOld ? 1 : 0;
    Address address = vectorAddress(it, first);
    String operation =
        opcode.takeOneOf("add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas");
    Formula formula = combination(opcode, operation, type);
    Register[] values =
        it.parts(first + 1).stream().map(part -> it.input(part, type)).toArray(Register[]::new);
    Register replacement = operation.equals("cas") ? it.input(first + 2, type) : values[0];
    Register[] olds =
        returnsOld
            ? it.parts(0).stream().map(part -> it.output(part, type)).toArray(Register[]::new)
            : new Register[0];
    int bytes = type.bytes();
    it.emitForEachLane(
        (frame, lane) -> {
          long at = address.of(frame, lane);
          for (int i = 0; i < values.length; i++, at += bytes) {
            long old = type.extend(frame.memory().load(lane, at, bytes));
            long value =
                formula.of(old, values[i].get(frame, lane), replacement.get(frame, lane), 0);
            if (value != old) {
              frame.memory().store(lane, at, bytes, value);
            }
            if (returnsOld) {
              olds[i].set(frame, lane, old);
            }
          }
        });
    if (returnsOld) {
      watchForSpinning(it, address, olds[0]);
    }
  }

  /** Makes a new value of an old one and an operand; for {@code cas}, two operands. */
  static Formula combination(Opcode opcode, String operation, Type type) {
    if (type.isFloat()) {
      FloatFormat f = type.format();
      Rounded rounded = new Rounded(f, Rounding.RN, false);
      Formula formula =
          switch (operation) {
            case "add" -> (a, b, c, d) -> rounded.add(f.value(a), f.value(b));
            case "min", "max" -> (a, b, c, d) -> FloatOps.extreme(f, operation.equals("min"), a, b);
            default -> throw opcode.unknown();
          };
      boolean flushes = type == F32 && !opcode.toString().contains(".shared");
      formula = flushes ? formula.after(f::flush).then(f::flush) : formula;
      return type.isPair() ? formula.onPairs() : formula;
    }
    return switch (operation) {
      case "add" -> (a, b, c, d) -> a + b;
      case "min" -> (a, b, c, d) -> IntegerOps.least(type, a, b);
      case "max" -> (a, b, c, d) -> IntegerOps.greatest(type, a, b);
      case "inc" -> (a, b, c, d) -> a >= b ? 0 : a + 1;
      case "dec" -> (a, b, c, d) -> a == 0 || a > b ? b : a - 1;
      case "and" -> (a, b, c, d) -> a & b;
      case "or" -> (a, b, c, d) -> a | b;
      case "xor" -> (a, b, c, d) -> a ^ b;
      case "exch" -> (a, b, c, d) -> b;
      case "cas" -> (a, b, c, d) -> a == b ? c : a;
      default -> throw opcode.unknown();
    };
  }

  /**
   * A lane that has taken a lock waits at the loop's end for those that still spin on it, so they
   * must give way, as they do on NVIDIA's GPUs since Volta.
   */
  private static void watchForSpinning(Decoding it, Address address, Register seen) {
    int history = it.names().newRegister(B64).number();
    it.maySteer();
    it.emit(
        (lanes, mask) -> {
          Frame frame = lanes.frame();
          long view =
              31 * (31 * frame.wave().launch().workgroup() + frame.wave().firstThread()) + mask;
          for (int left = mask; left != 0; left &= left - 1) {
            int lane = Integer.numberOfTrailingZeros(left);
            view = 31 * (31 * view + address.of(frame, lane)) + seen.get(frame, lane);
          }
          long[] viewAndRepeats = frame.register(history).forWriting();
          viewAndRepeats[1] = viewAndRepeats[0] == view ? viewAndRepeats[1] + 1 : 0;
          viewAndRepeats[0] = view;
          lanes.setSpinning(viewAndRepeats[1] >= PATIENCE);
        });
  }

  /** {@code cp.async} copies at once, so there is never anything to wait for. */
  private static void copy(Decoding it) {
    Opcode opcode = it.opcode();
    opcode.require(opcode.take("async") && !opcode.take("bulk") && !opcode.take("mbarrier"));
    if (!opcode.takeOneOf("commit_group", "wait_group", "wait_all").isEmpty()) {
      return;
    }
    Address from = address(it, 1, opcode.takeSpace());
    Address to = address(it, 0, opcode.takeSpace());
    Register size = it.input(2, U32);
    boolean hasFourth = it.operandCount() > (opcode.take("L2::cache_hint") ? 4 : 3);
    Register available = hasFourth ? it.input(3, U32) : size;
    boolean fourthIsPredicate =
        hasFourth
            && it.operand(3) instanceof Operand.Name name
            && it.names().slot(name.name()).orElse(null) instanceof Slot.InRegister slot
            && slot.register().type() == PRED;
    it.emitForEachLane(
        (frame, lane) -> {
          long bytes = size.get(frame, lane);
          long given = available.get(frame, lane);
          long read = fourthIsPredicate ? (given == 0 ? bytes : 0) : given;
          for (int i = 0; i < bytes; i++) {
            long value = i < read ? frame.memory().load(lane, from.of(frame, lane) + i, 1) : 0;
            frame.memory().store(lane, to.of(frame, lane) + i, 1, value);
          }
        });
  }
}
