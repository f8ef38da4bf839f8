package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes what clang's instrumentation leaves in nvptx IR that PTX cannot express. */
public final class PtxFixes {
  /** A profile variable or its comdat. A static function's has the source's path in its name. */
  private static final Pattern PROFILE_NAME = Pattern.compile("__(prof[a-z]+|llvm_prf)_");

  private static final Pattern NOT_IN_PTX = Pattern.compile("\\W");

  private static final Pattern COMMENT = Pattern.compile("//[^\\n]*");

  private PtxFixes() {}

  public static void apply(IrModule module) {
    Registration.remove(module);
    Map<String, String> renamed = new HashMap<>();
    for (Entity entity : module.entities()) {
      String symbol = entity.symbol().text();
      if (isLocalAlias(entity)) {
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

  /** NVIDIA's assembler refuses any other byte, and clang's comments name the source's path. */
  public static String withAsciiComments(String ptx) {
    return COMMENT
        .matcher(ptx)
        .replaceAll(found -> Matcher.quoteReplacement(found.group().replaceAll("\\P{ASCII}", "?")));
  }

  /** A record names its function through such an alias, and PTX has none for a kernel. */
  private static boolean isLocalAlias(Entity entity) {
    return entity.has("alias") && entity.name().matches(".+\\.local[.\\d]*");
  }

  /** Escapes by code, so that two names stay two. */
  private static String legal(String name) {
    return NOT_IN_PTX
        .matcher(name)
        .replaceAll(bad -> "\\$%02X".formatted((int) bad.group().charAt(0)));
  }
}
