package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns one unit of device IR into IR for the host. */
final class HostUnit {
  private static final String DECLARATIONS =
      """
      declare ptr @mock_lane_access(ptr, i64)
      declare ptr @mock_lane_watch(ptr, i64, i32)
      declare ptr @mock_lane_global(i32)
      declare ptr @mock_lane_callee(ptr)
      declare ptr @mock_lane_number(ptr)
      declare void @mock_lane_stop(i32)
      declare void @mock_lane_enter(i32)
      declare void @mock_lane_leave()
      declare i64 @mock_lane_call(ptr, ptr)
      """;

  final HostProgram program;
  final Operations operations = new Operations();
  final SourcePlaces places;
  private final IrModule unit;
  private final Set<String> ownFunctions = new HashSet<>();
  private final StringBuilder out = new StringBuilder(DECLARATIONS);

  HostUnit(HostProgram program, IrModule unit) {
    this.program = program;
    this.unit = unit;
    this.places = new SourcePlaces(unit);
    unit.entities().stream()
        .filter(entity -> entity instanceof IrFunction || entity.has("alias"))
        .forEach(entity -> ownFunctions.add(entity.name()));
  }

  String translate() {
    for (Entity entity : unit.entities()) {
      switch (entity.kind()) {
        case GLOBAL -> global(entity);
        case FUNCTION -> function(entity);
        case ATTRIBUTES -> emit("attributes " + entity.name() + " = { nounwind }");
        case TYPE -> emit(Syntax.forHost(entity));
        case COMDAT, METADATA, OTHER -> {}
      }
    }
    return out + operations.definitions();
  }

  boolean hasBodyFor(String function) {
    return !Operations.replaces(function)
        && (ownFunctions.contains(function) || program.stops.isExported(function));
  }

  /** As {@link Variables#constant}. */
  String constant(Token token) {
    return program.variables.constant(unit, token);
  }

  private void global(Entity global) {
    if (!global.symbol().is(constant(global.symbol()))) {
      out.append(program.variables.defineSize(global));
    } else if (!global.name().startsWith("llvm.")) {
      Phrase code = Syntax.forHost(global);
      code.replace(this::constant);
      emit(code);
    }
  }

  private void function(Entity function) {
    String name = function.name();
    if (function instanceof IrFunction definition && hasBodyFor(name)) {
      out.append(new HostFunction(this, definition).translate());
      if (function.has("amdgpu_kernel")) {
        emit(KernelEntry.generate(program, Syntax.forHost(function).find(Token::isGlobal)));
      }
    } else if (hasBodyFor(name) || Operations.isPortable(name)) {
      emit(Syntax.forHost(function));
    } else if (!name.startsWith("llvm.")) {
      // Direct calls do not come here, but a virtual table may name it.
      String failure = operations.call("a pointer to " + name, "", 0, "void", List.of());
      emit(
          "define internal void %s() {\n  %s\n  ret void\n}"
              .formatted(function.symbol().text(), failure));
    }
  }

  private void emit(Object line) {
    out.append(line).append('\n');
  }
}
