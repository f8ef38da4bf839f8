package dev.offloadprof.report.internal.source;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds the conditions in a macro's text, in the order in which clang maps those of an expression:
 * first all that lie inside an operator's operands, and then the operands themselves.
 */
final class ConditionFinder {
  private static final String[] OR = {"||", "or"};
  private static final String[] AND = {"&&", "and"};
  private static final String[] ASSIGNMENTS = {
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="
  };
  private static final int MAX_DEPTH = 200;

  private final List<List<Token>> found = new ArrayList<>();
  private int depth;

  private ConditionFinder() {}

  /** It knows no types and no other macros, so the caller must check that the number is right. */
  static List<List<Token>> in(List<Token> code) {
    ConditionFinder finder = new ConditionFinder();
    finder.visit(code);
    return finder.found;
  }

  private void visit(List<Token> code) {
    if (!code.isEmpty() && depth < MAX_DEPTH) {
      depth++;
      parts(code, ";").forEach(this::visitStatement);
      depth--;
    }
  }

  private void visitStatement(List<Token> code) {
    if (code.isEmpty()) {
      return;
    }
    Token first = code.get(0);
    if (first.is("return", "else", "do")) {
      visit(after(code, 0));
    } else if (first.is("{")) {
      visit(inside(code, 0));
      visit(after(code, Token.closing(code, 0)));
    } else if (first.is("if", "while", "for") && code.size() > 1 && code.get(1).is("(")) {
      List<List<Token>> head = parts(inside(code, 1), ";");
      head.forEach(this::visit);
      visit(after(code, Token.closing(code, 1)));
      if (!first.is("for") || head.size() == 3) {
        addUnlessLogical(head.get(first.is("for") ? 1 : head.size() - 1));
      }
    } else {
      visitExpression(code);
    }
  }

  private void visitExpression(List<Token> code) {
    List<Integer> assignments = outside(code, ASSIGNMENTS);
    List<Integer> questions = outside(code, "?");
    int logical = logicalOperator(code);
    if (!assignments.isEmpty() && (questions.isEmpty() || assignments.get(0) < questions.get(0))) {
      visit(code.subList(0, assignments.get(0)));
      visit(after(code, assignments.get(0)));
    } else if (!questions.isEmpty()) {
      List<Token> condition = code.subList(0, questions.get(0));
      visit(condition);
      visitArms(after(code, questions.get(0)));
      addUnlessLogical(condition);
    } else if (logical >= 0) {
      List<List<Token>> operands = List.of(code.subList(0, logical), after(code, logical));
      operands.forEach(this::visit);
      operands.forEach(this::addUnlessLogical);
    } else {
      visitBrackets(code);
    }
  }

  /** Takes "b : c" of "a ? b : c". */
  private void visitArms(List<Token> arms) {
    int open = 1;
    for (int sign : outside(arms, "?", ":")) {
      open += arms.get(sign).is("?") ? 1 : -1;
      if (open == 0) {
        visit(arms.subList(0, sign));
        visit(after(arms, sign));
        return;
      }
    }
  }

  private void visitBrackets(List<Token> code) {
    for (int i = 0; i < code.size(); i++) {
      if (code.get(i).nesting() > 0) {
        // Elsewhere a comma is more likely to part a template's arguments.
        boolean isList = code.get(i).is("{") || (i > 0 && code.get(i - 1).isWord());
        (isList ? parts(inside(code, i), ",") : List.of(inside(code, i))).forEach(this::visit);
        i = Token.closing(code, i);
      }
    }
  }

  /** clang looks through brackets and negations for an operator whose operands it can count. */
  private void addUnlessLogical(List<Token> condition) {
    List<Token> bare = condition;
    while (!bare.isEmpty() && logicalOperator(bare) < 0) {
      if (bare.get(0).is("!", "not")) {
        bare = after(bare, 0);
      } else if (bare.get(0).is("(") && Token.closing(bare, 0) == bare.size() - 1) {
        bare = inside(bare, 0);
      } else {
        break;
      }
    }
    if (!bare.isEmpty() && logicalOperator(bare) < 0) {
      found.add(condition);
    }
  }

  /** The index of the "||" or "&&" that is applied last, or -1 if the code is something else. */
  private static int logicalOperator(List<Token> code) {
    List<Integer> ors = outside(code, OR);
    List<Integer> weakest = ors.isEmpty() ? outside(code, AND) : ors;
    return weakest.isEmpty() || !outside(code, "?").isEmpty() || !outside(code, "=").isEmpty()
        ? -1
        : weakest.get(weakest.size() - 1);
  }

  /** Where these signs stand outside all brackets. */
  private static List<Integer> outside(List<Token> code, String... signs) {
    List<Integer> places = new ArrayList<>();
    int nesting = 0;
    for (int i = 0; i < code.size(); i++) {
      nesting += code.get(i).nesting();
      if (nesting == 0 && code.get(i).is(signs)) {
        places.add(i);
      }
    }
    return places;
  }

  static List<List<Token>> parts(List<Token> code, String separator) {
    List<List<Token>> parts = new ArrayList<>();
    int from = 0;
    for (int place : outside(code, separator)) {
      parts.add(code.subList(from, place));
      from = place + 1;
    }
    parts.add(code.subList(from, code.size()));
    return parts;
  }

  private static List<Token> inside(List<Token> code, int open) {
    return code.subList(open + 1, Token.closing(code, open));
  }

  private static List<Token> after(List<Token> code, int index) {
    return code.subList(Math.min(index + 1, code.size()), code.size());
  }
}
