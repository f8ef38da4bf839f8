package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.TallyPlan.Tally;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Replaces clang's counting calls in one function by the cheaper ones of runtime.c.
 *
 * <p>A counter in a loop gets a tally, a local variable that the optimiser keeps in a register. It
 * is flushed at the top of its loop when it is nearly full, and wherever the thread may leave the
 * function. Other counters go to memory at once.
 */
public final class CounterRewriter {
  private static final String DECLARATIONS =
      """
      declare i64 @__offloadprof_shard()
      declare i64 @__offloadprof_lanes() convergent
      declare void @__offloadprof_wave_size(i64, ptr)
      declare void @__offloadprof_count_block(i64, ptr, ptr, i64) convergent
      declare void @__offloadprof_count_select(i64, ptr, ptr, i64, i64) convergent
      declare void @__offloadprof_tally_block(i64, ptr) convergent
      declare void @__offloadprof_tally_select(i64, ptr, i64) convergent
      declare i32 @__offloadprof_due_block(ptr)
      declare i32 @__offloadprof_due_select(ptr)
      declare i1 @llvm.expect.i1(i1, i1)
      declare void @__offloadprof_flush_block(i64, ptr, ptr, ptr, i64) convergent
      declare void @__offloadprof_flush_select(i64, ptr, ptr, ptr, i64) convergent
      """;

  private static final String SHARD = "i64 %ofp.shard";
  private static final Pattern PORTABLE_INTRINSIC = Pattern.compile("llvm\\.(?!nvvm|amdgcn)");

  private final IrFunction function;
  private final Calls calls;
  private final Set<String> booleans;
  private final List<Tally> tallies;
  private final Set<String> waveSizeFields = new LinkedHashSet<>();

  /** The code being written. */
  private final List<Instruction> out = new ArrayList<>();

  /** The value that holds the active lanes, or empty if they may have changed since. */
  private String lanes = "";

  private int values;

  private CounterRewriter(IrFunction function, Calls calls, int registerCounters) {
    this.function = function;
    this.calls = calls;
    this.booleans = CounterCall.booleansOf(function);
    this.tallies = TallyPlan.choose(function, booleans, calls, registerCounters);
  }

  public static void rewrite(IrModule module, int registerCounters) {
    Calls calls = new Calls(module);
    boolean privateStack = List.of(module.target("datalayout").split("-", -1)).contains("A5");
    List<String> spills = new ArrayList<>();
    for (IrFunction function : module.functions()) {
      CounterRewriter rewriter = new CounterRewriter(function, calls, registerCounters);
      function.blocks().forEach(rewriter::rewrite);
      for (int block = 0; block < function.blocks().size(); block++) {
        rewriter.spillAt(block, "@__offloadprof_spill." + spills.size()).ifPresent(spills::add);
      }
      rewriter.writePrologue(privateStack);
    }
    module.addMissing(String.join("", spills) + DECLARATIONS);
  }

  private void rewrite(Block block) {
    startCode();
    boolean flushed = false;
    for (Instruction instruction : block.instructions()) {
      Optional<CounterCall> call = CounterCall.parse(instruction, booleans);
      if (call.isPresent()) {
        count(call.get());
        flushed = false;
      } else if (instruction.is("store") && instruction.operand(1).mentions("__profd_")) {
        // The only field of a profile record that code writes is the size of the wave.
        Phrase field = instruction.operand(1);
        waveSizeFields.add(
            field.has("addrspace") ? "ptr addrspacecast (" + field + " to ptr)" : field.toString());
      } else {
        // Nothing may stand between a musttail call and its return.
        boolean leaves = instruction.is("ret") || instruction.has("musttail");
        if (!flushed && (leaves || calls.mayNotReturn(instruction))) {
          tallies.forEach(this::flush);
          flushed = true;
        }
        out.add(instruction);
        if (instruction.isCall() && !PORTABLE_INTRINSIC.matcher(instruction.callee()).lookingAt()) {
          lanes = "";
        }
      }
    }
    block.instructions().clear();
    block.instructions().addAll(out);
  }

  private void count(CounterCall call) {
    if (call.addsNothing()) {
      return;
    }
    Optional<Tally> tally =
        tallies.stream().filter(each -> each.counter().equals(call.counter())).findFirst();
    boolean select = tally.map(Tally::select).orElse(call.isSelect());
    String step = select ? ", i64 " + call.step() : "";
    if (tally.isPresent()) {
      emit("tally", select, "ptr " + name(tally.get()) + step);
    } else {
      emit("count", select, call.counter() + ", " + SHARD + step);
    }
  }

  private void flush(Tally tally) {
    // A flush sums over its lanes, and an instruction such as a division may have branched since.
    lanes = "";
    emit("flush", tally.select(), "ptr " + name(tally) + ", " + tally.counter() + ", " + SHARD);
  }

  /**
   * Makes a loop's header flush the loop's tallies when one is due. The branch is in a new function
   * for the optimiser to inline, so the blocks and phis of this one stay as they are.
   */
  private Optional<String> spillAt(int header, String name) {
    List<Tally> tested = tallies.stream().filter(each -> each.headers().contains(header)).toList();
    if (tested.isEmpty()) {
      return Optional.empty();
    }
    StringBuilder signature = new StringBuilder(name + "(" + SHARD);
    tested.forEach(tally -> signature.append(", ptr ").append(name(tally)));
    function.blocks().get(header).prepend(List.of(new Instruction("call void " + signature + ")")));

    startCode();
    String all = "0";
    for (Tally tally : tested) {
      String callee = "@__offloadprof_due_" + (tally.select() ? "select" : "block");
      all =
          value("or i32 " + all + ", " + value("call i32 " + callee + "(ptr " + name(tally) + ")"));
    }
    String due = value("icmp ne i32 0, " + all);
    String rarely = value("call i1 @llvm.expect.i1(i1 " + due + ", i1 false)");
    String test = code();
    startCode();
    tested.forEach(this::flush);
    return Optional.of(
        """
        define internal void %s) alwaysinline convergent nounwind {
        %s  br i1 %s, label %%flush, label %%done
        flush:
        %s  br label %%done
        done:
          ret void
        }
        """
            .formatted(signature, test, rarely, code()));
  }

  private void writePrologue(boolean privateStack) {
    if (values == 0 && waveSizeFields.isEmpty()) {
      return;
    }
    startCode();
    for (Tally tally : tallies) {
      String variable = "alloca i32";
      if (privateStack) {
        variable =
            "addrspacecast ptr addrspace(5) " + value("alloca i32, addrspace(5)") + " to ptr";
      }
      write(name(tally) + " = " + variable);
      write("store i32 0, ptr " + name(tally));
    }
    write("%ofp.shard = call i64 @__offloadprof_shard()");
    for (String field : waveSizeFields) {
      write("call void @__offloadprof_wave_size(" + SHARD + ", " + field + ")");
    }
    function.blocks().get(0).prepend(out);
  }

  private void startCode() {
    out.clear();
    lanes = "";
  }

  private void emit(String operation, boolean select, String arguments) {
    if (lanes.isEmpty()) {
      lanes = value("call i64 @__offloadprof_lanes()");
    }
    write(
        "call void @__offloadprof_%s_%s(i64 %s, %s)"
            .formatted(operation, select ? "select" : "block", lanes, arguments));
    // The other operations branch. Where a branch ends, NVIDIA GPUs may join groups of lanes that
    // were apart, and a sum over the old group then takes in the others too.
    if (!operation.equals("tally")) {
      lanes = "";
    }
  }

  private String value(String instruction) {
    String name = "%ofp." + values++;
    write(name + " = " + instruction);
    return name;
  }

  private void write(String instruction) {
    out.add(new Instruction(instruction));
  }

  private String code() {
    return out.stream().map(Instruction::source).collect(Collectors.joining());
  }

  private String name(Tally tally) {
    return "%ofp.tally." + tallies.indexOf(tally);
  }
}
