package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.regex.Pattern;

/** Removes the constructor that registers records on the device. The host finds them itself. */
final class Registration {
  /** Linking appends a number to a name that two sources have. */
  private static final Pattern NAME =
      Pattern.compile("__llvm_profile_(init|register_functions)[.\\d]*");

  private Registration() {}

  static void remove(IrModule module) {
    module.entities().removeIf(each -> each instanceof IrFunction && registers(each.symbol()));
    GlobalList.removeFrom(
        module, "llvm.global_ctors", entry -> entry.contains(Registration::registers));
  }

  private static boolean registers(Token symbol) {
    return symbol.isGlobal() && NAME.matcher(symbol.name()).matches();
  }
}
