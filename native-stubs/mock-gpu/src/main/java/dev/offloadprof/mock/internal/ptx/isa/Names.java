package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;

import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Routine;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.mock.internal.ptx.machine.Step;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.TextRange;
import dev.offloadprof.ptx.syntax.Variable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The names that are in sight at one point of a function, and the room that they take. */
final class Names {
  /** A pair of braces. */
  private static final class Scope {
    final Map<String, Slot> slots = new HashMap<>();
    final Map<String, Linkage.Symbol> symbols = new HashMap<>();

    /** By the name, or for {@code %r<10>} by its prefix. Each gets its number at its first use. */
    final Map<String, Variable> registers = new HashMap<>();

    long localStart;
  }

  private final Linkage linkage;
  private final Deque<Scope> scopes = new ArrayDeque<>();
  private final Map<Long, Integer> constants = new HashMap<>();
  private final Layout local = new Layout(0);
  private final Layout kernelParameters = new Layout(Space.PARAMETER.window());
  private final int carry;
  private int registerCount;
  private long localBytes;

  Names(Linkage linkage) {
    this.linkage = linkage;
    this.carry = registerCount++;
    open();
  }

  Linkage linkage() {
    return linkage;
  }

  void open() {
    scopes.push(new Scope());
    scopes.element().localStart = local.end();
  }

  void close() {
    local.moveTo(scopes.pop().localStart);
  }

  void declareKernelParameter(Variable variable) {
    long address = kernelParameters.place(variable, 1);
    scopes.element().symbols.put(variable.name(), new Linkage.Symbol(Space.PARAMETER, address));
  }

  void declare(Variable variable, TextRange declaration) {
    Scope scope = scopes.element();
    if (variable.is("reg")) {
      scope.registers.put(variable.name() + (variable.range() > 0 ? "<" : ""), variable);
    } else if (variable.is("param") || variable.is("local")) {
      int start = Math.toIntExact(local.place(variable, Long.BYTES));
      localBytes = Math.max(localBytes, local.end());
      scope.slots.put(variable.name(), new Slot.InFrame(start, (int) Layout.sizeOf(variable)));
    } else {
      linkage
          .findInBody(variable.name(), declaration)
          .ifPresent(symbol -> scope.symbols.put(variable.name(), symbol));
    }
  }

  /** A register, or a variable in the frame. */
  Optional<Slot> slot(String name) {
    int digits = name.length();
    while (digits > 0 && Character.isDigit(name.charAt(digits - 1))) {
      digits--;
    }
    for (Scope scope : scopes) {
      if (scope.slots.containsKey(name)) {
        return Optional.of(scope.slots.get(name));
      }
      Variable declared = scope.registers.get(name);
      if (declared == null && digits < name.length()) {
        declared = scope.registers.get(name.substring(0, digits) + "<");
        if (declared != null && Long.parseLong(name.substring(digits)) >= declared.range()) {
          continue;
        }
      }
      if (declared != null) {
        Type type = Layout.typeOf(declared).orElseThrow(() -> Fault.unsupported(name + "'s type"));
        Slot slot = new Slot.InRegister(newRegister(type));
        scope.slots.put(name, slot);
        return Optional.of(slot);
      }
    }
    return Optional.empty();
  }

  Optional<Linkage.Symbol> symbol(String name) {
    for (Scope scope : scopes) {
      if (scope.symbols.containsKey(name)) {
        return Optional.of(scope.symbols.get(name));
      }
    }
    return linkage.find(name);
  }

  Register newRegister(Type type) {
    return new Register(registerCount++, type);
  }

  Register constant(long value, Type type) {
    return new Register(constants.computeIfAbsent(value, first -> registerCount++), type);
  }

  /** The flag that {@code add.cc} sets and {@code addc} reads. */
  Register carry() {
    return new Register(carry, PRED);
  }

  Routine routine(List<Step> steps, List<Slot> parameters, List<Slot> results) {
    return new Routine(
        steps, registerCount, constants, Math.toIntExact(localBytes), parameters, results);
  }
}
