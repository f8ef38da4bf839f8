package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.List;
import java.util.regex.Pattern;

/** Removes the constructor that registers records on the device. The host finds them itself. */
final class Registration {
  /** Linking appends a number to a name that two sources have. */
  private static final Pattern NAME =
      Pattern.compile("__llvm_profile_(init|register_functions)[.\\d]*");

  private Registration() {}

  static void remove(IrModule module) {
    module.entities().removeIf(each -> each instanceof IrFunction && registers(each.symbol()));
    for (Entity entity : List.copyOf(module.entities())) {
      if (entity.symbol().is("@llvm.global_ctors") && entity.contains(Registration::registers)) {
        keepUsersConstructors(module, entity);
      }
    }
  }

  private static boolean registers(Token symbol) {
    return symbol.isGlobal() && NAME.matcher(symbol.name()).matches();
  }

  private static void keepUsersConstructors(IrModule module, Entity list) {
    List<String> kept =
        list.from("global").get(2).inner().split().stream()
            .filter(entry -> !entry.contains(Registration::registers))
            .map(Phrase::toString)
            .toList();
    module.entities().remove(list);
    if (!kept.isEmpty()) {
      module.addMissing(
          "%s global [%d x { i32, ptr, ptr }] [%s]\n"
              .formatted(list.before("global"), kept.size(), String.join(", ", kept)));
    }
  }
}
