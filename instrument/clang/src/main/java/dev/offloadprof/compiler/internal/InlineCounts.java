package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Turns the atomic adds with which an older clang counts into the calls that a newer one makes.
 * They name no uniform counter, since the layout has none: uniform counts are in the shards alone.
 */
public final class InlineCounts {
  static final String SETS_BITS = "__offloadprof_set_bits";

  private static final String COUNT =
      "declare void @__llvm_profile_instrument_gpu(ptr, ptr, i64) convergent nounwind\n";

  /** clang 18 sets MC/DC bits by a plain store, with which one lane would erase another's. */
  private static final String SET_BITS =
      """
      define internal void @__offloadprof_set_bits(ptr %byte, i8 %bits) alwaysinline nounwind {
        %old = load i8, ptr %byte
        %new = or i8 %old, %bits
        %same = icmp eq i8 %old, %new
        br i1 %same, label %done, label %set
      set:
        %before = atomicrmw or ptr %byte, i8 %bits monotonic
        br label %done
      done:
        ret void
      }
      """;

  private final Pointers counters;
  private final Pointers bitmaps;
  private final List<Instruction> out = new ArrayList<>();
  private int values;
  private boolean setsBits;

  private InlineCounts(IrFunction function) {
    counters = new Pointers(function, "__profc_");
    bitmaps = new Pointers(function, "__profbm_");
  }

  public static void toCalls(IrModule module) {
    boolean setsBits = false;
    for (IrFunction function : module.functions()) {
      InlineCounts counts = new InlineCounts(function);
      function.blocks().forEach(counts::rewrite);
      setsBits |= counts.setsBits;
    }
    forgetInferences(module);
    module.addMissing(COUNT + (setsBits ? SET_BITS : ""));
  }

  /**
   * The optimiser has noted which functions need no other lanes, and which inputs of a kernel, such
   * as its workgroup's number, they never read. With the runtime in them, neither holds.
   */
  private static void forgetInferences(IrModule module) {
    module
        .all(Kind.ATTRIBUTES)
        .forEach(
            group ->
                group.replace(
                    token -> token.text().startsWith("\"amdgpu-no-") ? "" : token.text()));
    for (IrFunction function : module.functions()) {
      if (!function.has("convergent") && !module.attributes(function).has("convergent")) {
        function.replace(
            token -> (token.text().startsWith("#") ? "convergent " : "") + token.text());
      }
    }
  }

  private void rewrite(Block block) {
    out.clear();
    for (Instruction instruction : block.instructions()) {
      if (instruction.is("atomicrmw") && counters.include(instruction.operand(0))) {
        count(instruction);
      } else if (instruction.is("store") && bitmaps.include(instruction.operand(1))) {
        setBits(instruction);
      } else {
        out.add(instruction);
      }
    }
    block.instructions().clear();
    block.instructions().addAll(out);
  }

  /** The operation may also be an {@code or}, which is what becomes of adding 0. */
  private void count(Instruction add) {
    String counter = generic(add.operand(0).from("ptr"));
    String step = add.operand(1).get(1).text();
    // Values are numbered without gaps, so the unused result must stay defined.
    out.add(new Instruction(add.result() + " = freeze i64 0"));
    call("@__llvm_profile_instrument_gpu(" + counter + ", ptr null, i64 " + step + ")", add);
  }

  private void setBits(Instruction store) {
    if (!store.operand(0).get(0).is("i8")) {
      throw new IllegalArgumentException(
          "This clang has merged MC/DC updates, which cannot be made atomic. Add -fno-coverage-mcdc.");
    }
    setsBits = true;
    String arguments = generic(store.operand(1)) + ", " + store.operand(0);
    call("@" + SETS_BITS + "(" + arguments + ")", store);
  }

  private void call(String call, Instruction replaced) {
    Phrase location = replaced.from("!dbg").before(",");
    out.add(new Instruction("call void " + call + (location.has("!dbg") ? ", " + location : "")));
  }

  private String generic(Phrase pointer) {
    if (!pointer.has("addrspace")) {
      return pointer.toString();
    } else if (!pointer.last().isLocal()) {
      return "ptr addrspacecast (" + pointer + " to ptr)";
    }
    String name = "%ofp.generic." + values++;
    out.add(new Instruction(name + " = addrspacecast " + pointer + " to ptr"));
    return "ptr " + name;
  }

  /** The addresses in a function that are computed from the variables of one kind. */
  private static final class Pointers {
    private final String prefix;
    private final Set<String> derived = new HashSet<>();

    Pointers(IrFunction function, String prefix) {
      this.prefix = prefix;
      List<Instruction> rest = new ArrayList<>();
      function.instructions().filter(Pointers::mayComputeAddress).forEach(rest::add);
      while (rest.removeIf(each -> include(each) && derived.add(each.result()))) {
        // A phi may come before what it takes.
      }
    }

    private static boolean mayComputeAddress(Instruction line) {
      return !line.result().isEmpty() && !line.isCall() && !line.has("load", "atomicrmw");
    }

    boolean include(Phrase operand) {
      return operand.mentions(prefix) || operand.contains(token -> derived.contains(token.text()));
    }
  }
}
