package dev.offloadprof.report.internal.source;

import dev.offloadprof.format.internal.coverage.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@code #define}, as its source file has it. The origins of its tokens count from the "#". */
record Macro(String name, List<List<Token>> parameters, List<Token> body, int offset) {
  /** Arguments can double at each level of nested macros. */
  private static final int MAX_TOKENS = 4000;

  private static final int MAX_LINES = 500;
  private static final int MAX_BYTES = 32_000;

  /** The one whose text holds a position. */
  static Optional<Macro> around(SourceText source, long position) {
    int first = Math.max(1, Position.line(position));
    int last = first;
    while (first > 1 && last - first < MAX_LINES && goesOn(source, first - 1)) {
      first--;
    }
    while (last - first < MAX_LINES && goesOn(source, last)) {
      last++;
    }
    int from = source.offset(first, 1);
    int to = source.offset(last, Position.END_OF_LINE);
    if (last - first >= MAX_LINES || to - from > MAX_BYTES) {
      return Optional.empty();
    }
    List<Token> tokens = Token.split(source.text(from, to));
    if (tokens.size() < 4 || !tokens.get(0).is("#") || !tokens.get(1).is("define")) {
      return Optional.empty();
    }
    boolean hasParameters = tokens.get(3).is("(") && !tokens.get(3).isSpaced();
    int headEnd = hasParameters ? Token.closing(tokens, 3) : 2;
    if (headEnd == tokens.size()) {
      return Optional.empty();
    }
    return Optional.of(
        new Macro(
            tokens.get(2).text(),
            headEnd > 4 ? ConditionFinder.parts(tokens.subList(4, headEnd), ",") : List.of(),
            tokens.subList(headEnd + 1, tokens.size()),
            from));
  }

  /** Those that a file defines once. Of several definitions, nothing tells which was compiled. */
  static Map<String, Macro> allIn(SourceText source) {
    Map<String, Macro> macros = new HashMap<>();
    Set<String> repeated = new HashSet<>();
    for (int line = 1; line <= source.lineCount(); line++) {
      if (source.line(line).stripLeading().startsWith("#")
          && (line == 1 || !goesOn(source, line - 1))) {
        around(source, Position.of(line, 1))
            .filter(macro -> macros.put(macro.name, macro) != null)
            .ifPresent(macro -> repeated.add(macro.name));
      }
    }
    macros.keySet().removeAll(repeated);
    return macros;
  }

  /** Replaces each use of these macros by its text, which takes the origin of the name. */
  static List<Token> expandOnce(List<Token> code, Function<String, @Nullable Macro> macros) {
    List<Token> expanded = new ArrayList<>();
    for (int i = 0; i < code.size() && expanded.size() <= MAX_TOKENS; i++) {
      Token name = code.get(i);
      Macro macro = macros.apply(name.text());
      boolean isCall =
          macro != null
              && !macro.parameters.isEmpty()
              && i + 1 < code.size()
              && code.get(i + 1).is("(");
      int end = isCall ? Token.closing(code, i + 1) : i;
      List<Token> text =
          macro == null || end == code.size()
              ? List.of()
              : macro.expand(code.subList(i + 1, end + 1));
      // A constant such as LIMIT reads better by its name.
      if (text.stream().anyMatch(Token::branches)) {
        expanded.addAll(inPlaceOf(name, text));
        i = end;
      } else {
        expanded.add(name);
      }
    }
    return expanded;
  }

  private static List<Token> inPlaceOf(Token name, List<Token> text) {
    List<Token> placed = new ArrayList<>(text.size());
    for (Token part : text) {
      placed.add(
          new Token(part.text(), (placed.isEmpty() ? name : part).isSpaced(), name.origin()));
    }
    return placed;
  }

  private static boolean goesOn(SourceText source, int line) {
    int end = source.offset(line, Position.END_OF_LINE);
    int from = Math.max(source.offset(line, 1), end - 80);
    return source.text(from, end).stripTrailing().endsWith("\\");
  }

  /** How many of its tokens come before a position. */
  int tokensBefore(SourceText source, long position) {
    return Token.split(
            source.textFrom(offset, Math.min(MAX_BYTES, source.offset(position) - offset)))
        .size();
  }

  /**
   * The body with the arguments put in; empty if they do not fit.
   *
   * @param call the arguments with their brackets
   */
  List<Token> expand(List<Token> call) {
    Map<String, List<Token>> arguments = new HashMap<>();
    int from = 1;
    for (List<Token> parameter : parameters) {
      if (parameter.isEmpty() || call.isEmpty()) {
        return List.of();
      }
      boolean takesTheRest = parameter.get(parameter.size() - 1).is("...");
      from = Math.min(from, call.size() - 1);
      int to = takesTheRest ? call.size() - 1 : endOfArgument(call, from);
      String word = parameter.get(0).is("...") ? "__VA_ARGS__" : parameter.get(0).text();
      arguments.put(word, call.subList(from, to));
      from = to + 1;
    }
    List<Token> expanded = new ArrayList<>();
    for (Token token : body) {
      expanded.addAll(inPlaceOf(token, arguments.getOrDefault(token.text(), List.of(token))));
      if (expanded.size() > MAX_TOKENS) {
        return List.of();
      }
    }
    return expanded;
  }

  /** To the preprocessor, only round brackets protect a comma. */
  private static int endOfArgument(List<Token> call, int from) {
    int end = from;
    for (int depth = 0; end < call.size() - 1 && (depth > 0 || !call.get(end).is(",")); end++) {
      depth += call.get(end).is("(") ? 1 : call.get(end).is(")") ? -1 : 0;
    }
    return end;
  }
}
