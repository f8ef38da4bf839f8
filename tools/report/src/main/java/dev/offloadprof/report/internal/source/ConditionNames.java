package dev.offloadprof.report.internal.source;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names conditions by their own text.
 *
 * <p>clang maps every condition in a macro's argument to the parameter in the {@code #define}. So
 * this puts the arguments into the macro, finds the conditions there, and pairs them with clang's.
 */
public final class ConditionNames {
  /** No one writes a condition this long, but a damaged mapping can claim one. */
  private static final int MAX_BYTES = 4000;

  private static final int MAX_MACRO_DEPTH = 32;
  private static final int MAX_ROUNDS = 4;
  private static final Pattern SWITCH = Pattern.compile("\\bswitch\\s*\\(\\s*$");

  /** The text of one use of a macro. */
  private record Expansion(Macro macro, SourceText source, List<Token> tokens) {
    int tokensBefore(long position) {
      return macro.tokensBefore(source, position);
    }
  }

  private record Place(int file, long start, long end) {}

  private final Function<String, SourceText> sources;
  private final Map<String, Map<String, Macro>> macrosByFile = new HashMap<>();

  private final IdentityHashMap<Region, ConditionName> known = new IdentityHashMap<>();

  /** For each condition in a macro, all that have its place, in the order of the mapping. */
  private final IdentityHashMap<Region, List<Region>> atOnePlace = new IdentityHashMap<>();

  /** The same for all that come from one use of a macro in the function's text. */
  private final IdentityHashMap<Region, List<Region>> ofOneUse = new IdentityHashMap<>();

  /** {@code sources} gives the text of a path as it was compiled. */
  public ConditionNames(Function<String, SourceText> sources) {
    this.sources = sources;
  }

  /** Takes the regions of a function whose conditions may be asked for. */
  public void add(List<CountedRegion> function) {
    Map<Place, List<Region>> byPlace = new HashMap<>();
    Map<Place, List<Region>> byUse = new HashMap<>();
    for (CountedRegion counted : function) {
      if (counted.kind() == Region.Kind.BRANCH && counted.macroUse() != null) {
        Region region = counted.region();
        atOnePlace.put(region, join(byPlace, region, region));
        ofOneUse.put(region, join(byUse, counted.inFunctionText().region(), region));
      }
    }
  }

  private static List<Region> join(Map<Place, List<Region>> groups, Region at, Region member) {
    Place place = new Place(at.file(), at.start(), at.end());
    List<Region> group = groups.computeIfAbsent(place, absent -> new ArrayList<>(2));
    group.add(member);
    return group;
  }

  /** All its parts are empty if the text is not known. */
  public ConditionName of(CountedRegion condition) {
    return known.computeIfAbsent(condition.region(), absent -> find(condition));
  }

  @SuppressWarnings("ReferenceEquality") // Two conditions of one place may be equal records.
  private ConditionName find(CountedRegion condition) {
    CountedRegion use = condition.macroUse();
    if (use == null) {
      String code = textOf(condition);
      return new ConditionName("", isOfSwitch(condition) ? "switch (" + code + ")" : code, "");
    }
    String included = textOf(use);
    if (included.startsWith("\"") && !textOf(condition).isEmpty()) {
      return new ConditionName("", textOf(condition), "in " + included);
    }
    Expansion expansion = expansionAround(condition, 0);
    Region region = condition.region();
    List<Region> group =
        (expansion == null ? ofOneUse : atOnePlace).getOrDefault(region, List.of(region));
    int index = 0;
    while (group.get(index) != region) {
      index++;
    }
    return expansion == null
        ? within(textOf(condition.inFunctionText()), index, group.size(), "")
        : inMacro(condition, expansion, index, group.size());
  }

  /** A switch without a default has a branch on its value, for the case that no label matches. */
  private boolean isOfSwitch(CountedRegion condition) {
    SourceText source = sources.apply(condition.file());
    int start = source.offset(condition.start());
    return SWITCH.matcher(source.text(Math.max(0, start - 16), start)).find();
  }

  private ConditionName inMacro(CountedRegion condition, Expansion in, int index, int count) {
    int first = in.tokensBefore(condition.start());
    int last = in.tokensBefore(condition.end()) - 1;
    List<Token> whole = new ArrayList<>();
    in.tokens.stream()
        .filter(each -> each.origin() >= first && each.origin() <= last)
        .forEach(whole::add);
    String macro = "in " + Token.join(tokensOf(condition.inFunctionText()));
    if (first != last && count == 1) {
      if (!whole.isEmpty() && whole.get(whole.size() - 1).isWord()) {
        whole.addAll(callAfter(in, last));
      }
      return new ConditionName("", Token.join(whole), macro);
    }
    List<Token> code = in.tokens;
    // An argument may use macros itself. clang does not map those, so they are sought by name.
    for (int round = 0; round < MAX_ROUNDS; round++) {
      code = Macro.expandOnce(code, name -> definitionOf(name, condition));
    }
    List<List<Token>> found = conditionsFrom(code, first, last);
    List<Token> own =
        code.stream().filter(each -> each.origin() >= first && each.origin() <= last).toList();
    return found.size() == count && (count == 1 || hasPlainOrder(own))
        ? new ConditionName(
            "", Token.join(found.get(index)), macro, positionOf(found.get(index).get(0), code))
        : within(Token.join(whole), index, count, macro);
  }

  @SuppressWarnings("ReferenceEquality") // The tokens of one argument may be equal records.
  private static int positionOf(Token token, List<Token> code) {
    int position = 0;
    while (code.get(position) != token) {
      position++;
    }
    return position;
  }

  /**
   * Not so with statements, whose order differs between the releases of clang, nor if what looks
   * like a macro that was not found takes conditions, which it may repeat, drop or swap.
   */
  private static boolean hasPlainOrder(List<Token> code) {
    for (int i = 0; i < code.size(); i++) {
      boolean isMacroCall =
          i > 0 && code.get(i).is("(") && code.get(i - 1).text().matches("_*[A-Z][A-Z\\d_]*");
      if (code.get(i).is(";")
          || (isMacroCall
              && code.subList(i, Token.closing(code, i)).stream().anyMatch(Token::branches))) {
        return false;
      }
    }
    return true;
  }

  /** Those that reach from one token of the macro's definition to another. */
  private static List<List<Token>> conditionsFrom(List<Token> code, int first, int last) {
    return ConditionFinder.in(code).stream()
        .filter(each -> each.get(0).origin() == first && each.get(each.size() - 1).origin() == last)
        .toList();
  }

  /** Looks in the files that the condition came through. */
  private @Nullable Macro definitionOf(String name, CountedRegion condition) {
    Macro macro = null;
    for (CountedRegion step = condition; step != null && macro == null; step = step.macroUse()) {
      macro =
          macrosByFile
              .computeIfAbsent(step.file(), path -> Macro.allIn(sources.apply(path)))
              .get(name);
    }
    return macro;
  }

  private static ConditionName within(String code, int index, int count, String macro) {
    if (code.isEmpty()) {
      return new ConditionName("", "", "");
    }
    String which = count == 1 ? "a condition" : "condition " + (index + 1) + " of " + count;
    return new ConditionName(which + " in", code, macro);
  }

  /** Null unless the region lies in a macro whose definition and arguments can be read. */
  private @Nullable Expansion expansionAround(CountedRegion region, int depth) {
    CountedRegion use = region.macroUse();
    SourceText source = sources.apply(region.file());
    Macro macro = Macro.around(source, region.start()).orElse(null);
    if (use == null
        || macro == null
        || depth > MAX_MACRO_DEPTH
        || !Token.join(tokensOf(use)).equals(macro.name())) {
      return null;
    }
    List<Token> call = List.of();
    if (use.macroUse() == null) {
      call = callAfter(use);
    } else if (!macro.parameters().isEmpty()) {
      Expansion outer = expansionAround(use, depth + 1);
      call = outer == null ? call : callAfter(outer, outer.tokensBefore(use.start()));
    }
    List<Token> tokens = macro.expand(call);
    return tokens.isEmpty() ? null : new Expansion(macro, source, tokens);
  }

  /** A region that ends in the use of a macro ends with its name, before the arguments. */
  private String textOf(CountedRegion region) {
    SourceText source = sources.apply(region.file());
    int start = source.offset(region.start());
    int end = source.offset(region.end());
    if (end - start > MAX_BYTES) {
      return Token.join(tokensOf(region)) + "…";
    }
    List<Token> call = callAfter(region);
    if (call.isEmpty() && Position.line(region.start()) == Position.line(region.end())) {
      return source.text(start, end);
    }
    List<Token> tokens = tokensOf(region);
    if (!tokens.isEmpty() && tokens.get(tokens.size() - 1).isWord()) {
      tokens.addAll(call);
    }
    return Token.join(tokens);
  }

  private List<Token> tokensOf(CountedRegion region) {
    SourceText source = sources.apply(region.file());
    int start = source.offset(region.start());
    return Token.split(
        source.textFrom(start, Math.min(MAX_BYTES, source.offset(region.end()) - start)));
  }

  private List<Token> callAfter(CountedRegion region) {
    SourceText source = sources.apply(region.file());
    int end = source.offset(region.end());
    // Nearly always no call follows, and that is seen without decoding what does.
    boolean mayFollow = source.textFrom(end, 64).stripLeading().startsWith("(");
    return mayFollow ? Token.parenthesised(source.textFrom(end, MAX_BYTES)) : List.of();
  }

  private static List<Token> callAfter(Expansion expansion, int origin) {
    List<Token> rest = expansion.tokens.stream().filter(each -> each.origin() > origin).toList();
    int end = rest.isEmpty() || !rest.get(0).is("(") ? rest.size() : Token.closing(rest, 0);
    return end < rest.size() ? rest.subList(0, end + 1) : List.of();
  }
}
