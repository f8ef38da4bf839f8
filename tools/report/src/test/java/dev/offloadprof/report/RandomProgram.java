package dev.offloadprof.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Templates full of {@code if constexpr}, jumps, loops and {@code case} labels from macros. A line
 * has at most one probe of probes.h, by which the program counts for itself.
 */
final class RandomProgram {
  private final List<String> lines = new ArrayList<>(List.of("#include \"probes.h\""));
  private final Random random;

  private RandomProgram(long seed) {
    this.random = new Random(seed);
  }

  static List<String> lines(long seed, int functions) {
    RandomProgram program = new RandomProgram(seed);
    StringBuilder calls = new StringBuilder();
    for (int i = 0; i < functions; i++) {
      program.add("template <int N> void f" + i + "() {");
      program.statements(0, false, false);
      program.add("hit(__LINE__);", "}");
      calls.append("f%d<0>(); f%d<1>(); f%d<2>(); f%d<3>(); ".formatted(i, i, i, i));
    }
    program.add("int main() {", "for (int i = 0; i < 20; i++) {" + calls + "}", "print();", "}");
    return program.lines;
  }

  private void add(String... more) {
    lines.addAll(List.of(more));
  }

  private String oneOf(String... texts) {
    return texts[random.nextInt(texts.length)];
  }

  private void statements(int depth, boolean mayBreak, boolean mayContinue) {
    for (int i = random.nextInt(3); i >= 0; i--) {
      statement(depth, mayBreak, mayContinue);
    }
  }

  private void statement(int depth, boolean mayBreak, boolean mayContinue) {
    String constant = oneOf("N & 1", "N & 2", "N != 3", "N == 1");
    switch (random.nextInt(depth > 2 ? 5 : 14)) {
      case 0, 1 -> add(oneOf("hit(__LINE__);", "HIT; // A comment", "test(__LINE__) ? 1 : 2;"));
      case 2 -> add("if (test(__LINE__))", jump(mayBreak, mayContinue));
      case 3 -> add("if constexpr (" + constant + ")", jump(mayBreak, mayContinue));
      case 4 -> add(oneOf("LEAVE_IF(TEST);", "LEAVE_WHEN(" + constant + ")"));
      case 5, 6, 7 -> {
        add("if constexpr (" + oneOf("", "", "int n = 0; ") + constant + ")");
        arms(depth, mayBreak, mayContinue);
      }
      case 8, 9 -> {
        add("if (test(__LINE__))");
        arms(depth, mayBreak, mayContinue);
      }
      case 10 -> {
        add(oneOf("", "#pragma nounroll", "UNROLL"));
        add(oneOf("while (test(__LINE__))", "for (int i = 0; TEST; i++)", "for (int i : \"ab\")"));
        block(depth, true, true);
      }
      case 11 -> {
        add("do");
        block(depth, true, true);
        add("while (test(__LINE__));");
      }
      case 12 -> choice(depth, mayContinue);
      default -> {
        if (random.nextBoolean()) {
          add("if (test(__LINE__))", "CALL(0,", "hit(__LINE__));");
        } else {
          add("#if 0", "return;", "#endif", "[] { if (pick(2)) return; }();");
        }
      }
    }
  }

  private String jump(boolean mayBreak, boolean mayContinue) {
    return oneOf(
        "return hit(__LINE__);",
        mayBreak ? "break;" : "return;",
        mayContinue ? "continue;" : "return;");
  }

  private void arms(int depth, boolean mayBreak, boolean mayContinue) {
    block(depth, mayBreak, mayContinue);
    if (random.nextBoolean()) {
      add(oneOf("else", "else", "else if constexpr (N > 1)", "else if (test(__LINE__))"));
      block(depth, mayBreak, mayContinue);
    }
  }

  private void block(int depth, boolean mayBreak, boolean mayContinue) {
    add("{");
    statements(depth + 1, mayBreak, mayContinue);
    add(random.nextInt(5) == 0 ? jump(mayBreak, mayContinue) : "", "}");
  }

  private void choice(int depth, boolean mayContinue) {
    add("switch (pick(5)) {");
    int labels = 1 + random.nextInt(4);
    for (int n = 0; n < labels; n++) {
      switch (random.nextInt(4)) {
        case 0 -> add(oneOf("ROW(%d, hit(__LINE__));", "STEP(%d, hit(__LINE__))").formatted(n));
        case 1 -> add("ROW(" + n + ",", "hit(__LINE__));");
        default -> {
          String last = n == labels - 1 ? oneOf("default:", "OTHERWISE") : "case %d:";
          add(oneOf("case %d:", "LABEL(%d)", "BARE(%d):", last).formatted(n));
          statements(depth + 1, true, mayContinue);
          add(oneOf("break;", ""));
        }
      }
    }
    add("}");
  }
}
