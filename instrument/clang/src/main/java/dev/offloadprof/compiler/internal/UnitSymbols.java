package dev.offloadprof.compiler.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Token;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Exports an older clang's profile variables, so that the host can look them up, under names that
 * no other unit has. Up to clang 19 they are private; from 20 to 22 those of two units clash.
 */
public final class UnitSymbols {
  private static final String NAMES = "__llvm_prf_nm";
  private static final Pattern PER_FUNCTION = Pattern.compile("(?s)__prof(?:c|d|bm)_(.*)");

  private static final String[] LINKAGES_THAT_RECUR = {
    "internal", "private", "weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally"
  };

  private UnitSymbols() {}

  public static void apply(IrModule unit) {
    Registration.remove(unit);
    if (unit.all(Kind.GLOBAL).noneMatch(variable -> variable.name().equals(NAMES))) {
      return;
    }
    // No other unit can define one of these functions too.
    Set<String> unique =
        unit.functions().stream()
            .filter(function -> !function.has(LINKAGES_THAT_RECUR))
            .map(IrFunction::name)
            .collect(toSet());
    // An inline function's variables are in such a group, of which the linker keeps one.
    Set<String> shared =
        unit.all(Kind.COMDAT).filter(group -> group.has("any")).map(Entity::name).collect(toSet());
    Set<String> own = new HashSet<>(Set.of(NAMES));
    for (Entity variable : unit.all(Kind.GLOBAL).toList()) {
      Matcher name = PER_FUNCTION.matcher(variable.name());
      if (name.matches()) {
        String function = name.group(1);
        boolean isShared = shared.contains("__profc_" + function);
        export(variable, isShared);
        if (!isShared && !unique.contains(function)) {
          own.add(variable.name());
        }
      }
    }
    String suffix = "_" + id(unit);
    unit.entities().stream()
        .flatMap(Entity::lines)
        .forEach(line -> line.replace(token -> renamed(token, own, suffix)));
  }

  private static void export(Entity variable, boolean isShared) {
    String linkage = isShared ? "linkonce_odr protected" : "protected";
    variable.replace(
        token -> token.is("private") ? linkage : token.is("hidden") ? "protected" : token.text());
  }

  private static String renamed(Token token, Set<String> names, String suffix) {
    String text = token.text();
    if (!(token.isGlobal() || text.startsWith("$")) || !names.contains(token.name())) {
      return text;
    }
    return text.endsWith("\"")
        ? text.substring(0, text.length() - 1) + suffix + "\""
        : text + suffix;
  }

  /** The same in every build of this unit. */
  public static String id(IrModule unit) {
    String marks =
        unit.entities().stream()
            .filter(
                each ->
                    each.has("source_filename", "@" + NAMES)
                        || each.name().startsWith("__hip_cuid_"))
            .map(Entity::toString)
            .collect(joining());
    return Long.toHexString(
        UUID.nameUUIDFromBytes(marks.getBytes(ISO_8859_1)).getLeastSignificantBits());
  }
}
