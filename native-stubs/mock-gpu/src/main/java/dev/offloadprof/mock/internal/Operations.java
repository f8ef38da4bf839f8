package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the calls of functions that only a GPU has into calls of {@code mock_lane_call}. The mock
 * looks each up by name when a lane gets there, so one that it lacks fails only that launch.
 */
final class Operations {
  /** The intrinsics that LLVM can compile for the host. */
  private static final Pattern PORTABLE =
      Pattern.compile(
          "llvm\\.(abs|[su](min|max|cmp)|[su](add|sub|mul)\\.with\\.overflow|[su](add|sub|shl)\\.sat"
              + "|bswap|bitreverse|ctpop|ctlz|cttz|fsh[lr]|fabs|copysign|sqrt|fma|fmuladd|floor|ceil"
              + "|trunc|l{0,2}(rint|round)|nearbyint|roundeven|(min|max)(num|imum|imumnum)|sin|cos"
              + "|powi?|(exp|log)(2|10)?|ldexp|frexp|is\\.fpclass|fpto[su]i\\.sat|stack(save|restore)"
              + "|vector\\.reduce\\.\\w+|mem(cpy|move|set)(\\.inline)?|expect(\\.with\\.probability)?"
              + "|objectsize|is\\.constant)(\\.(v\\d+)?(i|p|f|bf)\\d+)*");

  /** Those that are only hints to the optimiser. */
  private static final Pattern HINT =
      Pattern.compile(
          "llvm\\.(lifetime|dbg|assume|experimental\\.noalias|sideeffect|prefetch|invariant\\.end"
              + "|donothing|pseudoprobe|fake\\.use)(\\..*)?");

  private static final Pattern NUMBER =
      Pattern.compile("(?:<(\\d+) x )?(?:i(\\d+)|(half|float|double))>?");
  private static final Map<String, Integer> FLOAT_BITS =
      Map.of("half", 16, "float", 32, "double", 64);
  private static final int MAX_ARGUMENTS = 6;

  private final StringBuilder definitions = new StringBuilder();
  private final Map<String, String> strings = new HashMap<>();
  private final Map<List<String>, String> adapters = new HashMap<>();
  private int sites;

  static boolean isPortable(String function) {
    return PORTABLE.matcher(function).matches();
  }

  static boolean isHint(String function) {
    return HINT.matcher(function).matches();
  }

  /** The mock has its own heap, since the device library's needs much from the runtime. */
  static boolean replaces(String function) {
    return function.equals("__ockl_dm_alloc") || function.equals("__ockl_dm_dealloc");
  }

  /** What the calls so far refer to. */
  String definitions() {
    return definitions.toString();
  }

  /** Returns a call, without the name of its result. */
  String call(String name, String place, int position, String result, List<Phrase> arguments) {
    List<String> types = arguments.stream().map(each -> each.get(0).toString()).toList();
    boolean isCallable =
        types.size() <= MAX_ARGUMENTS
            && types.stream().allMatch(Operations::fitsAWord)
            && (result.equals("void") || fitsAWord(result));
    int floatBits =
        types.stream().filter(FLOAT_BITS::containsKey).findFirst().map(FLOAT_BITS::get).orElse(0);
    String site = "@mock.site." + sites++;
    String members =
        "ptr null, ptr %s, ptr %s, i32 %d, i16 %d, i8 %d"
            .formatted(string(name), string(place), position, floatBits, isCallable ? 1 : 0);
    definitions.append(
        "%s = private global { ptr, ptr, ptr, i32, i16, i8 } { %s }\n".formatted(site, members));
    List<String> passed = new ArrayList<>(List.of("ptr " + site));
    if (isCallable) {
      arguments.forEach(each -> passed.add(each.toString()));
    }
    String adapter = adapter(result, isCallable ? types : List.of());
    return "call " + result + " " + adapter + "(" + String.join(", ", passed) + ")";
  }

  private String string(String text) {
    return strings.computeIfAbsent(
        text,
        absent -> {
          String constant = "@mock.string." + strings.size();
          definitions.append(Syntax.string(constant, "private", text));
          return constant;
        });
  }

  /** A function that puts each argument into a word, and takes the result out of one. */
  private String adapter(String result, List<String> types) {
    List<String> signature = new ArrayList<>(types);
    signature.add(result);
    return adapters.computeIfAbsent(
        signature,
        absent -> {
          String name = "@mock.adapter." + adapters.size();
          StringBuilder parameters = new StringBuilder();
          StringBuilder body = new StringBuilder();
          for (int i = 0; i < types.size(); i++) {
            parameters.append(", " + types.get(i) + " %argument" + i);
            body.append(store(types.get(i), i));
          }
          definitions.append(
              """
              define private %s %s(ptr %%site%s) {
                %%words = alloca [%d x i64]
              %s  %%word = call i64 @mock_lane_call(ptr %%site, ptr %%words)
              %s
              }
              """
                  .formatted(result, name, parameters, MAX_ARGUMENTS, body, giveBack(result)));
          return name;
        });
  }

  private static String store(String type, int index) {
    return """
      %%slot%2$d = getelementptr i64, ptr %%words, i64 %2$d
      %%bits%2$d = %3$s %1$s %%argument%2$d to i%4$d
      %%word%2$d = %5$s i%4$d %%bits%2$d to i64
      store i64 %%word%2$d, ptr %%slot%2$d
    """
        .formatted(
            type,
            index,
            type.equals("ptr") ? "ptrtoint" : "bitcast",
            bits(type),
            bits(type) == Long.SIZE ? "bitcast" : "zext");
  }

  private static String giveBack(String type) {
    if (!fitsAWord(type)) {
      return type.equals("void") ? "  ret void" : "  ret " + type + " poison";
    }
    return """
      %%bits = %2$s i64 %%word to i%3$d
      %%result = %4$s i%3$d %%bits to %1$s
      ret %1$s %%result\
    """
        .formatted(
            type,
            bits(type) == Long.SIZE ? "bitcast" : "trunc",
            bits(type),
            type.equals("ptr") ? "inttoptr" : "bitcast");
  }

  private static boolean fitsAWord(String type) {
    return bits(type) <= Long.SIZE;
  }

  /** More than a word's for a type that is not made of numbers. */
  private static int bits(String type) {
    Matcher number = NUMBER.matcher(type.equals("ptr") ? "i64" : type);
    if (!number.matches()) {
      return Integer.MAX_VALUE;
    }
    int count = number.group(1) == null ? 1 : Integer.parseInt(number.group(1));
    return count
        * (number.group(2) != null
            ? Integer.parseInt(number.group(2))
            : FLOAT_BITS.getOrDefault(number.group(3), 0));
  }
}
