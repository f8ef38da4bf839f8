package dev.offloadprof.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toCollection;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Unoptimised code names a barrier by a register where optimised code has a number. The assembler
 * then reserves all 16 barriers for each workgroup, fewer workgroups fit on the GPU, and a
 * cooperative launch that fitted would fail. So the register is replaced by a choice among the
 * numbers that the optimised build of the same source uses.
 */
final class BarrierIds {
  private BarrierIds() {}

  static PtxModule pin(PtxModule debug, byte[] optimised) throws CodeObjectException {
    List<Instruction> byRegister =
        barriersIn(debug).stream()
            .filter(barrier -> barrier.guard() == null && !isNumber(idOf(barrier)))
            .toList();
    if (byRegister.isEmpty()) {
      return debug;
    }
    Set<String> ids =
        barriersIn(PtxModule.read(optimised)).stream()
            .map(BarrierIds::idOf)
            .collect(toCollection(TreeSet::new));
    if (ids.isEmpty() || !ids.stream().allMatch(BarrierIds::isNumber)) {
      return debug;
    }

    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Instruction barrier : byRegister) {
      text.append(debug.text(), copied, barrier.text().start()).append("{ .reg .pred %opf_is;");
      ids.forEach(id -> text.append(onlyFor(id, barrier, debug)));
      text.append(" }");
      copied = barrier.text().end();
    }
    text.append(debug.text(), copied, debug.text().length());
    return PtxModule.read(text.toString().getBytes(ISO_8859_1));
  }

  private static String onlyFor(String id, Instruction barrier, PtxModule module) {
    List<String> operands = new ArrayList<>(barrier.operands());
    operands.set(positionOfId(barrier), id);
    // Only a reduction's last operand can be negated.
    if (module.textOf(barrier.text()).contains("!")) {
      operands.add("!" + operands.remove(operands.size() - 1));
    }
    return " setp.eq.u32 %%opf_is, %s, %s; @%%opf_is %s %s;"
        .formatted(idOf(barrier), id, barrier.opcode(), String.join(", ", operands));
  }

  /** Those of a workgroup; the barriers of a warp or a cluster have no number. */
  private static List<Instruction> barriersIn(PtxModule module) {
    return module.functions().stream()
        .flatMap(function -> function.instructions().stream())
        .filter(instruction -> instruction.kind() == Instruction.Kind.BARRIER)
        .filter(barrier -> !barrier.opcode().contains(".warp"))
        .filter(barrier -> barrier.operands().size() > positionOfId(barrier))
        .toList();
  }

  private static int positionOfId(Instruction barrier) {
    return barrier.opcode().contains(".red") ? 1 : 0;
  }

  private static String idOf(Instruction barrier) {
    return barrier.operands().get(positionOfId(barrier));
  }

  private static boolean isNumber(String operand) {
    return Character.isDigit(operand.charAt(0));
  }
}
