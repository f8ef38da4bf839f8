package dev.offloadprof.mock.internal;

import dev.offloadprof.mock.internal.IrText.Signature;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns one unit of device IR into IR for the host. Address spaces go, and each access to memory
 * first asks the mock where the bytes are, since device addresses cannot be dereferenced.
 */
final class HostUnit {
  private static final Pattern DROPPED =
      Pattern.compile(
          "source_filename|target |module asm|@llvm\\.|\\$|\\s+#dbg_|.*@llvm\\.lifetime\\."
              // The wave size, which a lane on its own does not have.
              + "|\\s+store i16 .*@\"?__profd_");
  private static final Pattern DEVICE_ONLY =
      Pattern.compile(
          ",? addrspace\\(\\d+\\)| syncscope\\(\"[^\"]*\"\\)| (amdgpu|ptx)_kernel\\b"
              + "|,? comdat\\b(\\([^)]*\\))?|, !callees !\\d+");
  private static final Pattern ACCESS =
      Pattern.compile(
          "(\\s+(?:%\\S+ = )?(load|store|cmpxchg|atomicrmw) (?:atomic |weak |volatile )*)(.*)");
  private static final Pattern ORDERING =
      Pattern.compile("( (unordered|monotonic|acquire|release|acq_rel|seq_cst))+$");
  private static final Pattern BLOCK_OPERATION =
      Pattern.compile("\\s+(tail )?call void @llvm\\.mem(cpy|move|set)\\.");

  private final HostProgram program;
  private final StringBuilder out = new StringBuilder(DeviceFunctions.DECLARATIONS);
  private final StringBuilder generated = new StringBuilder();
  private int temporaries;

  HostUnit(HostProgram program) {
    this.program = program;
  }

  String translate(String unit) {
    for (Iterator<String> lines = unit.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      if (DROPPED.matcher(line).lookingAt()) {
        continue;
      }
      if (line.startsWith("@")) {
        global(line);
      } else if (line.startsWith("declare ")) {
        declaration(line);
      } else if (line.startsWith("define ")) {
        definition(line, lines);
      } else if (line.startsWith("attributes ")) {
        emit(line.substring(0, line.indexOf('{')) + "{ nounwind }");
      } else if (line.startsWith(" ")) {
        instruction(forHost(line));
      } else {
        emit(line.startsWith("%") || line.contains(" ptr ") ? forHost(line) : line);
      }
    }
    return out.append(generated).toString();
  }

  private String forHost(String line) {
    int literal = line.indexOf(" c\"");
    String code = literal < 0 ? line : line.substring(0, literal);
    String plain = DEVICE_ONLY.matcher(code).replaceAll("").replace("addrspacecast", "bitcast");
    String rest = line.substring(code.length()).replaceFirst(", comdat\\b(\\([^)]*\\))?", "");
    return IrText.SYMBOL
            .matcher(plain)
            .replaceAll(
                symbol -> {
                  String address = program.addressOf(symbol.group());
                  return Matcher.quoteReplacement(
                      address != null ? address : DeviceFunctions.hostName(symbol.group()));
                })
        + rest;
  }

  private void global(String line) {
    String symbol = line.substring(0, line.indexOf(" = "));
    if (program.addressOf(symbol) != null) {
      return;
    }
    // Each device has a thread, so this gives it shared memory of its own.
    if (line.matches(".* = external [a-z_ ]*addrspace\\(3\\) global .*")) {
      emit(symbol + " = internal thread_local global [65536 x i8] zeroinitializer, align 16");
    } else {
      emit(forHost(line.replaceFirst("(\\w*unnamed_addr )?addrspace\\(3\\) g", "thread_local g")));
    }
  }

  private void declaration(String line) {
    Signature function = Signature.of(line);
    String symbol = function.symbol();
    boolean hostHasIt =
        symbol.startsWith("@llvm.")
            ? !DeviceFunctions.isDeviceIntrinsic(symbol)
            : program.defines(symbol) && !DeviceFunctions.isCountingRuntime(symbol);
    emit(hostHasIt ? forHost(line) : DeviceFunctions.define(function));
  }

  private void definition(String line, Iterator<String> body) {
    Signature function = Signature.of(line);
    if (DeviceFunctions.isCountingRuntime(function.symbol())) {
      emit(DeviceFunctions.define(function));
      for (String skipped = line; !skipped.equals("}"); ) {
        skipped = body.next();
      }
      return;
    }
    emit(forHost(line));
    if (function.before().matches(".* (amdgpu|ptx)_kernel .*")) {
      generated.append(KernelEntry.generate(program, Signature.of(forHost(line))));
    }
  }

  private void instruction(String line) {
    Matcher access = ACCESS.matcher(line);
    if (access.matches()) {
      emit(access.group(1) + String.join(", ", redirectAccess(access.group(2), access.group(3))));
    } else if (BLOCK_OPERATION.matcher(line).lookingAt()) {
      Signature call = Signature.of(line);
      List<String> operands = new ArrayList<>(call.operands());
      String length = operands.get(2);
      String size = length.startsWith("i64") ? length : "i64 1";
      operands.replaceAll(operand -> operand.startsWith("ptr") ? redirect(operand, size) : operand);
      emit(call.before() + call.symbol() + "(" + String.join(", ", operands) + ")" + call.after());
    } else {
      emit(line);
    }
  }

  private List<String> redirectAccess(String opcode, String text) {
    List<String> operands = IrText.split(text, ',');
    int pointerIndex = opcode.equals("load") || opcode.equals("store") ? 1 : 0;
    String type = IrText.split(operands.get(1 - pointerIndex), ' ').get(0);
    String operand = operands.get(pointerIndex);
    Matcher ordering = ORDERING.matcher(operand);
    int start = operand.indexOf("ptr ");
    int end = ordering.find() ? ordering.start() : operand.length();
    String pointer = redirect(operand.substring(start, end), storeSize(type));
    operands.set(pointerIndex, operand.substring(0, start) + pointer + operand.substring(end));
    return operands;
  }

  /** A vector of three is padded in an array, but an access to it touches only the three. */
  private static String storeSize(String type) {
    Matcher vector = Pattern.compile("<(\\d+) x (\\w+)>").matcher(type);
    return KernelEntry.sizeOf(vector.matches() ? vector.replaceFirst("[$1 x $2]") : type);
  }

  private String redirect(String pointer, String size) {
    String result = "%mock." + temporaries++;
    emit("  " + result + " = call ptr @mock_lane_access(" + pointer + ", " + size + ")");
    return "ptr " + result;
  }

  private void emit(String line) {
    out.append(line).append('\n');
  }
}
