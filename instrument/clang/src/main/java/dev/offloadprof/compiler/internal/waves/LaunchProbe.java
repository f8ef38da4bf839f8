package dev.offloadprof.compiler.internal.waves;

import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.List;

/** Makes the first thread of a kernel's grid count the launch. Any sample has its workgroup. */
final class LaunchProbe {
  private static final String STEP = Increment.INTRINSIC + ".step";
  private static final List<String> ON_AMD =
      List.of("llvm.amdgcn.workitem.id", "llvm.amdgcn.workgroup.id");
  private static final List<String> ON_NVIDIA =
      List.of("llvm.nvvm.read.ptx.sreg.tid", "llvm.nvvm.read.ptx.sreg.ctaid");

  private LaunchProbe() {}

  static boolean isKernel(IrFunction function) {
    return function.has("amdgpu_kernel", "ptx_kernel");
  }

  /** Declares what {@link #addTo} calls. */
  static void declare(IrModule unit) {
    StringBuilder text = new StringBuilder("declare void @" + STEP + "(ptr, i64, i32, i32, i64)\n");
    coordinates(unit.target("triple").startsWith("amdgcn"))
        .forEach(name -> text.append("declare i32 @").append(name).append("()\n"));
    unit.addMissing(text.toString());
  }

  /** {@code counter} is the arguments that name the probe. */
  static void addTo(IrFunction kernel, String counter) {
    List<String> code = new ArrayList<>();
    String any = "0";
    for (String coordinate : coordinates(kernel.has("amdgpu_kernel"))) {
      String name = "%ofp." + coordinate;
      code.add(name + " = call i32 @" + coordinate + "()");
      code.add(name + ".or = or i32 " + name + ", " + any);
      any = name + ".or";
    }
    // A step of 0 or 1 and no branch, so that the blocks stay as their plan has them.
    Block entry = kernel.blocks().get(0);
    code.add("%ofp.first = icmp eq i32 " + any + ", 0");
    code.add("%ofp.launch = zext i1 %ofp.first to i64");
    code.add(
        "call void @%s(%s, i64 %%ofp.launch)%s"
            .formatted(STEP, counter, AddressSpaces.locationOf(entry.terminator())));
    // Records are laid out in the order of their first counts, and the kernel's keeps its place.
    long before =
        entry.instructions().stream().takeWhile(each -> Increment.parse(each).isEmpty()).count();
    entry.instructions().addAll((int) before + 1, code.stream().map(Instruction::new).toList());
  }

  private static List<String> coordinates(boolean isAmd) {
    List<String> names = new ArrayList<>();
    for (String kind : isAmd ? ON_AMD : ON_NVIDIA) {
      List.of(".x", ".y", ".z").forEach(axis -> names.add(kind + axis));
    }
    return names;
  }
}
