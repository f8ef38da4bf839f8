package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.ArrayList;
import java.util.List;

/** Readies a rewritten unit for the build's own linker, which may join it with others. */
public final class LinkedUnit {
  private static final String USED = "@llvm.compiler.used";

  private LinkedUnit() {}

  public static void prepare(IrModule module) {
    List<String> pointers = new ArrayList<>();
    for (Entity variable : module.all(Kind.GLOBAL).filter(LinkedUnit::isRuntimes).toList()) {
      if (!variable.has("weak", "weak_odr", "linkonce_odr")) {
        variable.replace(token -> token.is("=") ? "= weak" : token.text());
      }
      Token space = variable.find(token -> token.is("addrspace"));
      String name = variable.symbol().text();
      pointers.add(
          space.is("addrspace")
              ? "ptr addrspacecast (ptr %s %s to ptr)".formatted(space, name)
              : "ptr " + name);
    }
    keep(module, pointers);
  }

  private static boolean isRuntimes(Entity variable) {
    return variable.name().startsWith("__offloadprof_")
        || variable.name().equals("__llvm_profile_raw_version");
  }

  /** Only the host reads most of them, so link-time optimisation would drop them. */
  private static void keep(IrModule module, List<String> pointers) {
    String head = USED + " = appending";
    for (Entity list : module.all(Kind.GLOBAL).filter(each -> each.symbol().is(USED)).toList()) {
      head = list.before("global").toString();
      list.from("global").get(2).inner().split().forEach(old -> pointers.add(old.toString()));
      module.entities().remove(list);
    }
    module.addMissing(
        "%s global [%d x ptr] [%s], section \"llvm.metadata\"\n"
            .formatted(head, pointers.size(), String.join(", ", pointers)));
  }
}
