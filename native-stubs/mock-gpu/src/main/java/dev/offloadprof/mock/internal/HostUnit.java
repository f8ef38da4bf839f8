package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Turns one unit of device IR into IR for the host. Address spaces go, and each access to memory
 * first asks the mock where the bytes are, since device addresses cannot be dereferenced.
 */
final class HostUnit {
  private static final String[] DEVICE_ONLY = {
    "addrspace", "syncscope", "amdgpu_kernel", "ptx_kernel", "comdat"
  };
  private static final String[] ORDERINGS = {
    "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"
  };
  private static final Pattern BLOCK_OPERATION = Pattern.compile("llvm\\.mem(cpy|move|set)\\..*");

  private final HostProgram program;
  private final StringBuilder out = new StringBuilder(DeviceFunctions.DECLARATIONS);
  private int temporaries;

  HostUnit(HostProgram program) {
    this.program = program;
  }

  String translate(IrModule unit) {
    for (Entity entity : unit.entities()) {
      switch (entity.kind()) {
        case GLOBAL -> global(entity);
        case FUNCTION -> function(entity);
        case ATTRIBUTES -> emit("attributes " + entity.name() + " = { nounwind }");
        case TYPE, METADATA -> emit(forHost(entity));
        case COMDAT, OTHER -> {}
      }
    }
    return out.toString();
  }

  private Phrase forHost(Phrase code) {
    Phrase plain = code.without(DEVICE_ONLY);
    plain.replace(this::hostText);
    return plain;
  }

  private String hostText(Token token) {
    String text = token.is("addrspacecast") ? "bitcast" : DeviceFunctions.hostName(token.text());
    return Objects.requireNonNullElse(program.addressOf(token), text);
  }

  private void global(Entity global) {
    if (global.name().startsWith("llvm.") || program.addressOf(global.symbol()) != null) {
      return;
    }
    Phrase code = forHost(global);
    // Each device has a thread, so thread_local gives it shared memory of its own.
    if (!HostProgram.isShared(global) || !code.has("global")) {
      emit(code);
    } else if (code.has("external")) {
      emit(code.get(0) + " = internal thread_local global [65536 x i8] zeroinitializer, align 16");
    } else {
      Phrase linkage = code.before("unnamed_addr", "local_unnamed_addr", "global");
      emit(linkage + " thread_local " + code.from("global"));
    }
  }

  private void function(Entity function) {
    String symbol = function.symbol().text();
    boolean hostHasIt =
        symbol.startsWith("@llvm.")
            ? !DeviceFunctions.isDeviceIntrinsic(symbol)
            : program.defines(symbol) && !DeviceFunctions.isCountingRuntime(symbol);
    if (!hostHasIt) {
      emit(DeviceFunctions.define(function.symbol()));
    } else if (function instanceof IrFunction definition) {
      definition(definition);
    } else if (!function.name().startsWith("llvm.lifetime.")) {
      emit(forHost(function));
    }
  }

  private void definition(IrFunction function) {
    Phrase header = forHost(function);
    emit(header + " {");
    for (Block block : function.blocks()) {
      out.append(block.heading().source());
      block.instructions().stream().filter(each -> !isDropped(each)).forEach(this::instruction);
    }
    emit("}");
    if (function.has("amdgpu_kernel", "ptx_kernel")) {
      emit(KernelEntry.generate(program, header.find(Token::isGlobal)));
    }
  }

  private static boolean isDropped(Instruction instruction) {
    return instruction.opcode().startsWith("#dbg_")
        || instruction.callee().startsWith("llvm.lifetime.")
        // The wave size, which a lane on its own does not have.
        || (instruction.is("store") && instruction.operand(1).mentions("__profd_"));
  }

  private void instruction(Instruction instruction) {
    List<Phrase> parts = forHost(instruction).split();
    parts.removeIf(part -> part.has("!callees", "!noundef"));
    List<String> texts = new ArrayList<>(parts.stream().map(Phrase::toString).toList());
    if (List.of("load", "store", "cmpxchg", "atomicrmw").contains(instruction.opcode())) {
      int pointer = instruction.is("load") || instruction.is("store") ? 1 : 0;
      Phrase value = forHost(instruction.operand(1 - pointer)).without("atomic", "volatile");
      texts.set(pointer, redirectAccess(parts.get(pointer), storeSize(value.get(0))));
    } else if (BLOCK_OPERATION.matcher(instruction.callee()).matches()) {
      texts.set(0, redirectBlockOperation(parts.get(0)));
    }
    emit("  " + String.join(", ", texts));
  }

  private String redirectAccess(Phrase operand, String size) {
    String pointer = redirect(operand.from("ptr").before(ORDERINGS), size);
    return operand.before("ptr") + " " + pointer + " " + operand.from(ORDERINGS);
  }

  private String redirectBlockOperation(Phrase call) {
    Token callee = call.find(Token::isGlobal);
    List<Phrase> arguments = callee.inner().split();
    String size = arguments.get(2).has("i64") ? arguments.get(2).toString() : "i64 1";
    StringJoiner list = new StringJoiner(", ", callee.text() + "(", ")");
    arguments.forEach(each -> list.add(each.has("ptr") ? redirect(each, size) : each.toString()));
    return call.before(callee.text()) + " " + list + " " + call.from(callee.text()).skip(1);
  }

  /** A vector of three is padded in an array, but an access to it touches only the three. */
  private static String storeSize(Token type) {
    boolean isVector = type.open().equals("<") && type.inner().has("x");
    return KernelEntry.sizeOf(isVector ? "[" + type.inner() + "]" : type.toString());
  }

  private String redirect(Phrase pointer, String size) {
    String result = "%mock." + temporaries++;
    emit("  " + result + " = call ptr @mock_lane_access(" + pointer + ", " + size + ")");
    return "ptr " + result;
  }

  private void emit(Object line) {
    out.append(line).append('\n');
  }
}
