package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Removes what clang's instrumentation leaves in nvptx IR that PTX cannot express. */
public final class PtxFixes {
  /** Linking appends a number to a name that two sources have. */
  private static final Pattern REGISTRATION =
      Pattern.compile("__llvm_profile_(init|register_functions)[.\\d]*");

  /** A profile variable or its comdat. A static function's has the source's path in its name. */
  private static final Pattern PROFILE_NAME = Pattern.compile("__(prof[a-z]+|llvm_prf)_");

  private static final Pattern NOT_IN_PTX = Pattern.compile("\\W");

  private PtxFixes() {}

  public static void apply(IrModule module) {
    // The constructor registers records with a runtime on the device; the host finds them by name.
    module.entities().removeIf(each -> each instanceof IrFunction && registers(each.symbol()));
    Map<String, String> renamed = new HashMap<>();
    for (Entity entity : List.copyOf(module.entities())) {
      String symbol = entity.symbol().text();
      if (symbol.equals("@llvm.global_ctors")) {
        keepUsersConstructors(module, entity);
      } else if (isLocalAlias(entity)) {
        renamed.put(symbol, entity.split().get(1).skip(1).toString());
      } else if (PROFILE_NAME.matcher(entity.name()).lookingAt()) {
        renamed.put(symbol, symbol.charAt(0) + legal(entity.name()));
      }
    }
    module.entities().removeIf(PtxFixes::isLocalAlias);
    module.entities().stream()
        .flatMap(Entity::lines)
        .forEach(line -> line.replace(token -> renamed.getOrDefault(token.text(), token.text())));
  }

  /** A record names its function through such an alias, and PTX has none for a kernel. */
  private static boolean isLocalAlias(Entity entity) {
    return entity.has("alias") && entity.name().matches(".+\\.local[.\\d]*");
  }

  private static boolean registers(Token symbol) {
    return symbol.isGlobal() && REGISTRATION.matcher(symbol.name()).matches();
  }

  private static void keepUsersConstructors(IrModule module, Entity list) {
    List<String> kept =
        list.from("global").get(2).inner().split().stream()
            .filter(entry -> !entry.contains(PtxFixes::registers))
            .map(Phrase::toString)
            .toList();
    module.entities().remove(list);
    if (!kept.isEmpty()) {
      module.addMissing(
          "%s global [%d x { i32, ptr, ptr }] [%s]\n"
              .formatted(list.before("global"), kept.size(), String.join(", ", kept)));
    }
  }

  /** Escapes by code, so that two names stay two. */
  private static String legal(String name) {
    return NOT_IN_PTX
        .matcher(name)
        .replaceAll(bad -> "\\$%02X".formatted((int) bad.group().charAt(0)));
  }
}
