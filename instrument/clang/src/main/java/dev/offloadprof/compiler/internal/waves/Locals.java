package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.HashMap;
import java.util.Map;

/** The addresses of a function's own variables, in which unoptimised code keeps every value. */
final class Locals {
  private final Map<String, String> variables = new HashMap<>();

  Locals(IrFunction function) {
    // A structure that is passed or returned by value comes as an address.
    for (Phrase parameter : function.symbol().inner().split()) {
      if (parameter.has("byval", "byref", "sret")) {
        variables.put(parameter.last().text(), parameter.last().text());
      }
    }
    for (Instruction each : function.instructions().toList()) {
      String variable =
          switch (each.opcode()) {
            case "alloca" -> each.result();
            case "addrspacecast" -> variables.get(each.before("to").last().text());
            case "getelementptr" -> variables.get(each.operand(1).last().text());
            default -> null;
          };
      if (variable != null) {
        variables.put(each.result(), variable);
      }
    }
  }

  /** The variable that an address lies in; empty if none. */
  String at(String address) {
    return variables.getOrDefault(address, "");
  }

  /** The variable that a load or store uses; empty for other memory and other instructions. */
  String usedBy(Instruction access) {
    return access.is("load") || access.is("store") ? at(access.operand(1).last().text()) : "";
  }
}
