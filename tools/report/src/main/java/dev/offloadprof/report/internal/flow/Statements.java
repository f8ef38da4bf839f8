package dev.offloadprof.report.internal.flow;

import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Follows the excess through the statements of a function.
 *
 * <p>From release 18, clang maps the code after an {@code if constexpr} as if nothing had left its
 * arm by a jump. That excess flows on wherever clang computes a count: into an {@code else}, into
 * the condition of a loop and out of it. It ends where a count has a counter of its own.
 *
 * <p>So this computes the counts as clang does, and compares them with the mapping at each
 * statement. If they differ, as after a call that never returns, the excess is unknown from there.
 */
final class Statements {
  /**
   * What holds for a word.
   *
   * @param first the word whose region has the count that the excess is part of
   */
  record Span(int first, long excess) {}

  /** The start of a statement in a block. Any other has a region of its own. */
  record Start(Word word, Flow flow) {}

  /** An arm that was not compiled. */
  record Discarded(Word first, Word last) {}

  /** A loop or a switch, and what has jumped within it. */
  private static final class Target {
    final boolean isLoop;
    final Span head;
    Flow breaks = Flow.NONE;
    Flow continues = Flow.NONE;
    long toLabels;
    boolean hasDefault;

    Target(boolean isLoop, Span head) {
      this.isLoop = isLoop;
      this.head = head;
    }
  }

  private static final int MAX_DEPTH = 300;
  private static final String[] KEYWORDS = {
    "if", "for", "while", "do", "switch", "try", "case", "return", "break", "continue", "goto"
  };

  private final List<Word> words;
  private final List<CountedRegion> regions;
  private final boolean countsAreFlags;
  private final Span[] spans;
  private final Span[] spansOfBranches;
  private final List<Start> starts = new ArrayList<>();
  private final List<Discarded> discarded = new ArrayList<>();
  private final Deque<Target> targets = new ArrayDeque<>();
  private int next;
  private int depth;
  private int jumps;
  private int discarding;

  Statements(List<Word> words, List<CountedRegion> regions, boolean countsAreFlags)
      throws Unreadable {
    this.words = words;
    this.regions = regions;
    this.countsAreFlags = countsAreFlags;
    this.spans = new Span[words.size()];
    Arrays.fill(spans, new Span(0, 0));
    this.spansOfBranches = spans.clone();
    statement(measuredHere(), false);
    if (next < words.size()) {
      throw new Unreadable();
    }
  }

  /** A {@code case} label is tried as often as its switch runs, however often it is fallen into. */
  Span spanOf(int word, boolean isBranch) {
    return word >= spans.length ? new Span(0, 0) : (isBranch ? spansOfBranches : spans)[word];
  }

  List<Start> starts() {
    return starts;
  }

  List<Discarded> discarded() {
    return discarded;
  }

  private Flow statement(Flow before, boolean isInBlock) throws Unreadable {
    Word word = peek();
    if (word.is(";")) {
      return take(1, before);
    } else if (word.is("case", "default")) {
      return caseLabel(before);
    } else if (next + 1 < words.size() && words.get(next + 1).is(":")) {
      return take(2, measuredHere());
    } else if (++depth > MAX_DEPTH) {
      throw new Unreadable();
    }
    Flow in = checked(before, next);
    if (isInBlock) {
      starts.add(new Start(word, in));
    }
    Flow out =
        switch (word.text()) {
          case "{" -> block(in);
          case "if" -> ifStatement(in);
          case "for", "while" -> loop(in);
          case "do" -> doLoop(in);
          case "switch" -> switchStatement(in);
          case "try" -> tryStatement(in);
          default -> simple(in, isInBlock);
        };
    depth--;
    return out;
  }

  private Flow block(Flow in) throws Unreadable {
    if (discarding > 0) {
      // Its macros are not expanded, so it may not read as C++.
      return take(after(next) - next, in);
    }
    Flow flow = take(1, in);
    while (!peek().is("}")) {
      flow = statement(flow, true);
    }
    return take(1, flow);
  }

  /** The body of an {@code if}, an {@code else} or a loop, with any labels before it. */
  private Flow body(Flow in) throws Unreadable {
    Flow flow = statement(in, false);
    while (words.get(next - 1).is(":") && !peek().is("}")) {
      flow = statement(flow, true);
    }
    return flow;
  }

  private Flow simple(Flow in, boolean isInBlock) throws Unreadable {
    Word first = peek();
    int end = after(next);
    while (!at(end).is(";", "}") && !at(end).is(KEYWORDS)) {
      end = after(end);
    }
    boolean isWhole = at(end).is(";");
    take(end - next + (isWhole ? 1 : 0), in);
    if (!Word.isJump(first.text())) {
      // An attribute, or a macro without code, may stand before a statement.
      return isWhole || peek().is("}") ? in : statement(in, isInBlock);
    }
    jumps++;
    for (Target target : targets) {
      if (first.is("break")) {
        target.breaks = target.breaks.plus(in);
        break;
      } else if (first.is("continue") && target.isLoop) {
        target.continues = target.continues.plus(in);
        break;
      }
    }
    return Flow.NONE;
  }

  private Flow ifStatement(Flow in) throws Unreadable {
    boolean isConstant = at(next + 1).is("constexpr", "consteval", "!");
    while (!peek().is("(", "{")) {
      take(1, in);
    }
    take(peek().is("(") ? after(next) - next : 0, in);
    if (isConstant) {
      return constantArms(in);
    }
    Flow then = measuredHere();
    Flow out = body(then);
    Flow otherwise = in.minus(then.mapped());
    return out.plus(skips("else") ? body(otherwise) : otherwise);
  }

  /** Only the arm that was compiled has a region. */
  private Flow constantArms(Flow in) throws Unreadable {
    Flow out = in;
    int arms = 0;
    do {
      if (!startsRegion(peek())) {
        passOver();
      } else {
        int jumpsBefore = jumps;
        Flow end = body(in);
        if (jumps > jumpsBefore && in.mapped() != 0) {
          long excess = countsAreFlags ? Flow.UNKNOWN : Flow.difference(in.mapped(), end.actual());
          out = new Flow(in.mapped(), excess);
        }
      }
    } while (++arms < 2 && skips("else"));
    return out;
  }

  private boolean startsRegion(Word word) {
    return word.places().stream()
        .anyMatch(at -> at.region() >= 0 && regions.get(at.region()).start() == at.start());
  }

  /** Reads a statement that was not compiled, and forgets it. */
  private void passOver() throws Unreadable {
    int first = next;
    int startsBefore = starts.size();
    discarding++;
    targets.push(new Target(true, spans[first]));
    body(Flow.NONE);
    targets.pop();
    discarding--;
    starts.subList(startsBefore, starts.size()).clear();
    mark(first, next, 0);
    discarded.add(new Discarded(words.get(first), words.get(next - 1)));
  }

  private Flow loop(Flow in) throws Unreadable {
    int open = next + 1;
    if (!at(open).is("(")) {
      throw new Unreadable();
    }
    int close = after(open) - 1;
    List<Integer> semicolons = new ArrayList<>();
    for (int i = open + 1; i < close; i = after(i)) {
      if (at(i).is(";")) {
        semicolons.add(i);
      }
    }
    int condition = semicolons.isEmpty() ? open + 1 : semicolons.get(0) + 1;
    int step = semicolons.size() < 2 ? close : semicolons.get(1) + 1;
    take(close + 1 - next, in);
    Flow entered = measuredHere();
    Target loop = new Target(true, spans[open]);
    Flow back = within(loop, entered).plus(loop.continues);
    Flow tried = in.plus(back);
    // The condition of a loop over a range has no region.
    if (at(open - 1).is("while") || (semicolons.size() == 2 && !at(condition).is(";"))) {
      tried = checked(tried, condition);
    }
    mark(condition, step, tried.excess());
    mark(step, close, step < close ? checked(back, step).excess() : 0);
    return tried.minus(entered.mapped()).plus(loop.breaks);
  }

  private Flow doLoop(Flow in) throws Unreadable {
    take(1, in);
    Flow entered = new Flow(measuredHere().mapped(), in.excess());
    Target loop = new Target(true, spans[next - 1]);
    Flow back = within(loop, entered).plus(loop.continues);
    if (!skips("while")) {
      throw new Unreadable();
    }
    int open = next;
    next = after(open);
    Flow tried = checked(back, open + 1);
    mark(open + 1, next, tried.excess());
    Flow out = tried.minus(Flow.difference(entered.mapped(), in.mapped())).plus(loop.breaks);
    return take(peek().is(";") ? 1 : 0, out);
  }

  private Flow switchStatement(Flow in) throws Unreadable {
    take(after(next + 1) - next, in);
    Target choice = new Target(false, spans[next - 1]);
    Flow end = within(choice, Flow.NONE).plus(choice.breaks);
    long unmatched = choice.hasDefault ? 0 : Flow.difference(in.actual(), choice.toLabels);
    // Its exit has a counter, but that is not in the mapping unless a statement follows.
    return Flow.measured(Flow.sum(end.actual(), unmatched));
  }

  private Flow caseLabel(Flow fallingIn) throws Unreadable {
    Target choice =
        targets.stream().filter(each -> !each.isLoop).findFirst().orElseThrow(Unreadable::new);
    choice.hasDefault |= peek().is("default");
    long mapped = measuredHere().mapped();
    choice.toLabels = Flow.sum(choice.toLabels, Flow.difference(mapped, fallingIn.mapped()));
    int first = next;
    int end = next;
    while (!at(end).is(":")) {
      end = after(end);
    }
    Flow flow = take(end + 1 - first, new Flow(mapped, fallingIn.excess()));
    Arrays.fill(spansOfBranches, first, next, choice.head);
    return flow;
  }

  private Flow tryStatement(Flow in) throws Unreadable {
    long out = statement(take(1, in), false).actual();
    while (skips("catch")) {
      next = after(next);
      out = Flow.sum(out, statement(measuredHere(), false).actual());
    }
    return Flow.measured(out);
  }

  private Flow within(Target target, Flow in) throws Unreadable {
    targets.push(target);
    // Nothing runs into the block of a switch, though its brace has the count around it.
    Flow out = !target.isLoop && peek().is("{") ? block(in) : body(in);
    targets.pop();
    return out;
  }

  private Flow measuredHere() throws Unreadable {
    return Flow.measured(regions.get(peek().region()).count());
  }

  private Flow checked(Flow flow, int word) throws Unreadable {
    long mapped = regions.get(at(word).region()).count();
    return mapped == flow.mapped() || flow.excess() == 0
        ? new Flow(mapped, flow.excess())
        : new Flow(mapped, mapped == 0 ? 0 : Flow.UNKNOWN);
  }

  /** Moves on by some words, through all of which this flows. */
  private Flow take(int count, Flow flow) {
    mark(next, next + count, flow.excess());
    next += count;
    return flow;
  }

  private void mark(int from, int to, long excess) {
    Span span = new Span(from, excess);
    Arrays.fill(spans, from, to, span);
    Arrays.fill(spansOfBranches, from, to, span);
  }

  private boolean skips(String text) {
    boolean isNext = next < words.size() && words.get(next).is(text);
    next += isNext ? 1 : 0;
    return isNext;
  }

  /** The index after a word or, if it opens a bracket, after its partner. */
  private int after(int index) throws Unreadable {
    int end = index;
    int open = 0;
    do {
      open += at(end).is("(", "[", "{") ? 1 : at(end).is(")", "]", "}") ? -1 : 0;
      end++;
    } while (open > 0);
    if (open < 0) {
      throw new Unreadable();
    }
    return end;
  }

  private Word peek() throws Unreadable {
    return at(next);
  }

  private Word at(int index) throws Unreadable {
    if (index >= words.size()) {
      throw new Unreadable();
    }
    return words.get(index);
  }
}
