package dev.offloadprof.compiler.internal;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes what clang's instrumentation leaves in nvptx IR that PTX cannot express. */
public final class PtxFixes {
  /** Linking appends a number to a name that two sources have. */
  private static final Pattern REGISTRATION =
      Pattern.compile("__llvm_profile_(init|register_functions)[.\\d]*");

  private static final String CONSTRUCTORS = "@llvm.global_ctors = ";
  private static final Pattern CONSTRUCTOR =
      Pattern.compile("\\{ i32, ptr, ptr } \\{ i32 \\d+, ptr @(" + IrModule.NAME + "), [^}]*}");

  /** A record names its function through such an alias, and PTX has none for a kernel. */
  private static final Pattern LOCAL_ALIAS =
      Pattern.compile("(@\\S+\\.local[.\\d]*\"?) = .*\\balias .*, ptr (@" + IrModule.NAME + ")");

  private static final Pattern GLOBAL = Pattern.compile("@" + IrModule.NAME);

  /** A profile variable or its comdat. A static function's has the source's path in its name. */
  private static final Pattern PROFILE_SYMBOL =
      Pattern.compile("(?<![\\w$.])([@$])(?=\"?__(?:prof[a-z]+|llvm_prf)_)(" + IrModule.NAME + ")");

  private static final Pattern NOT_IN_PTX = Pattern.compile("\\\\[0-9A-F]{2}|[^\\w\"]");

  private PtxFixes() {}

  public static void apply(IrModule module) {
    // The constructor registers records with a runtime on the device; the host finds them by name.
    module.lines().replaceAll(line -> line.startsWith(CONSTRUCTORS) ? withoutOurs(line) : line);
    module.functions().removeIf(function -> REGISTRATION.matcher(function.name()).matches());
    resolveAliases(module.lines());
    module.replaceAll(
        line ->
            line.contains("__") ? PROFILE_SYMBOL.matcher(line).replaceAll(PtxFixes::legal) : line);
  }

  /** The list of global constructors with the user's alone; empty if there are none. */
  private static String withoutOurs(String list) {
    List<String> kept =
        CONSTRUCTOR
            .matcher(list)
            .results()
            .filter(entry -> !REGISTRATION.matcher(entry.group(1)).matches())
            .map(MatchResult::group)
            .toList();
    return kept.isEmpty()
        ? ""
        : list.substring(0, list.indexOf('['))
            + "[%d x { i32, ptr, ptr }] [%s]".formatted(kept.size(), String.join(", ", kept));
  }

  private static void resolveAliases(List<String> lines) {
    Map<String, String> functions = new HashMap<>();
    for (Iterator<String> rest = lines.iterator(); rest.hasNext(); ) {
      Matcher alias = LOCAL_ALIAS.matcher(rest.next());
      if (alias.lookingAt()) {
        functions.put(alias.group(1), alias.group(2));
        rest.remove();
      }
    }
    Function<MatchResult, String> resolve =
        name -> Matcher.quoteReplacement(functions.getOrDefault(name.group(), name.group()));
    lines.replaceAll(
        line -> line.contains(".local") ? GLOBAL.matcher(line).replaceAll(resolve) : line);
  }

  private static String legal(MatchResult symbol) {
    String name = NOT_IN_PTX.matcher(symbol.group(2)).replaceAll(PtxFixes::escape);
    return Matcher.quoteReplacement(symbol.group(1) + name.replace("\"", ""));
  }

  /** Escapes by code, so that two names stay two. */
  private static String escape(MatchResult illegal) {
    String text = illegal.group();
    return "\\$" + (text.length() > 1 ? text.substring(1) : "%02X".formatted((int) text.charAt(0)));
  }
}
