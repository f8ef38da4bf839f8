package dev.offloadprof.devicetests.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * Kernels with seeded random control flow, and what they do on a CPU. Each statement is made twice
 * at once: as text, and as a lambda. Every path changes the result, and counts the lines it runs.
 */
final class RandomKernels {
  static final int COUNT = 12;

  private static final int FUNCTIONS = 4;
  private static final int MOST_DEPTH = 4;

  /** How a statement ends. */
  private enum End {
    NORMALLY,
    BREAK,
    CONTINUE,
    RETURN
  }

  private interface Statement {
    End run();
  }

  private final Random random = new Random(17);
  private final List<String> lines = new ArrayList<>();
  private final List<Statement> functions = new ArrayList<>();
  private final Map<String, Statement> kernels = new HashMap<>();
  private final Map<Integer, Long> runsByLine = new TreeMap<>();
  private String leave = "return;";
  private int x;

  RandomKernels() {
    for (int i = 0; i < FUNCTIONS; i++) {
      String apart = i % 2 == 0 ? "__attribute__((noinline)) " : "";
      lines.add("static __device__ " + apart + "void f" + i + "(unsigned &x) {");
      functions.add(block(2, false));
      lines.add("}");
    }
    leave = "{ out[i] = x; return; }";
    for (int i = 0; i < COUNT; i++) {
      lines.add(
          "extern \"C\" __global__ void "
              + name(i)
              + "(const unsigned *in, unsigned *out, int n) {");
      lines.add("int i = blockIdx.x * blockDim.x + threadIdx.x;");
      lines.add("if (i >= n) return;");
      // In every third kernel, runs of 64 threads take the same way, so that some waves stay whole.
      lines.add("unsigned x = in[i & " + maskOf(i) + "] * 2654435761u;");
      kernels.put(name(i), block(0, false));
      lines.add("out[i] = x;");
      lines.add("}");
    }
  }

  static String name(int kernel) {
    return "random" + kernel;
  }

  private static int maskOf(int kernel) {
    return kernel % 3 == 0 ? -64 : -1;
  }

  String source() {
    return String.join("\n", lines) + "\n";
  }

  int[] run(int[] in, Workload.Launch launch) {
    int[] out = new int[Workload.WORDS];
    int mask = maskOf(Integer.parseInt(launch.kernel().replaceAll("\\D", "")));
    for (int i = 0; i < launch.n(); i++) {
      x = in[i & mask] * (int) 2654435761L;
      kernels.get(launch.kernel()).run();
      out[i] = x;
    }
    return out;
  }

  /** How often each assignment has been run by {@link #run}, by its line. */
  Map<Integer, Long> runsByLine() {
    return runsByLine;
  }

  private Statement block(int depth, boolean isInLoop) {
    List<Statement> statements = new ArrayList<>(List.of(assignment()));
    for (int left = depth == 0 ? 3 : depth < MOST_DEPTH ? random.nextInt(3) : 0; left > 0; left--) {
      statements.add(compound(depth + 1, isInLoop));
      statements.add(assignment());
    }
    return () -> {
      End end = End.NORMALLY;
      for (int i = 0; i < statements.size() && end == End.NORMALLY; i++) {
        end = statements.get(i).run();
      }
      return end;
    };
  }

  private Statement assignment() {
    int added = 2 * random.nextInt(100_000) + 1;
    lines.add("x = x * 1664525u + " + added + ";");
    int line = lines.size();
    runsByLine.put(line, 0L);
    return () -> {
      runsByLine.merge(line, 1L, Long::sum);
      x = x * 1664525 + added;
      return End.NORMALLY;
    };
  }

  private Statement compound(int depth, boolean isInLoop) {
    return switch (random.nextInt(isInLoop ? 12 : 9)) {
      case 0, 1, 2 -> choice(depth, isInLoop);
      case 3, 4 -> countedLoop(depth);
      case 5 -> openLoop(depth);
      case 6 -> cases(depth);
      case 7 -> functions.isEmpty() ? assignment() : call(random.nextInt(functions.size()));
      case 8 -> jump(leave, End.RETURN);
      case 9, 10 -> jump("break;", End.BREAK);
      default -> jump("continue;", End.CONTINUE);
    };
  }

  /** Writes the test between two texts, and returns it. */
  private BooleanSupplier condition(String before, String after) {
    int first = random.nextInt(1, 8);
    int second = random.nextInt(8);
    int form = random.nextInt(4);
    String rest = form < 2 ? "" : (form == 2 ? " && " : " || ") + "(x >> 26 & 7) > " + second;
    lines.add(before + "(x >> 29 < " + first + rest + ")" + after);
    return () -> {
      boolean left = x >>> 29 < first;
      boolean right = (x >>> 26 & 7) > second;
      return form < 2 ? left : form == 2 ? left && right : left || right;
    };
  }

  private Statement jump(String text, End end) {
    BooleanSupplier condition = condition("if (x & 1 << 20 && ", ")");
    lines.add(text);
    return () -> (x & 1 << 20) != 0 && condition.getAsBoolean() ? end : End.NORMALLY;
  }

  private Statement choice(int depth, boolean isInLoop) {
    BooleanSupplier condition = condition("if ", " {");
    Statement then = block(depth, isInLoop);
    boolean hasElse = random.nextBoolean();
    lines.add(hasElse ? "} else {" : "");
    Statement otherwise = hasElse ? block(depth, isInLoop) : () -> End.NORMALLY;
    lines.add("}");
    return () -> (condition.getAsBoolean() ? then : otherwise).run();
  }

  /** Its number of turns is known at its start, and is a constant or differs by lane. */
  private Statement countedLoop(int depth) {
    int constant = random.nextInt(3) == 0 ? 3 : 0;
    String turns = constant > 0 ? "" + constant : "x >> 30";
    lines.add("for (unsigned k = 0, turns = " + turns + "; k < turns; k++) {");
    Statement body = block(depth, true);
    lines.add("}");
    return () -> loop(body, constant > 0 ? constant : x >>> 30, () -> true);
  }

  private Statement openLoop(int depth) {
    lines.add("{ int fuel = 4;");
    lines.add("do {");
    Statement body = block(depth, true);
    BooleanSupplier condition = condition("} while (--fuel && ", "); }");
    return () -> loop(body, 4, condition);
  }

  private static End loop(Statement body, int turns, BooleanSupplier goesOn) {
    for (int turn = 0; turn < turns; turn++) {
      End end = body.run();
      if (end == End.RETURN) {
        return end;
      } else if (end == End.BREAK || !goesOn.getAsBoolean()) {
        break;
      }
    }
    return End.NORMALLY;
  }

  /** Some cases fall through. */
  private Statement cases(int depth) {
    lines.add("switch (x >> 29) {");
    List<Statement> bodies = new ArrayList<>();
    List<Boolean> breaks = new ArrayList<>();
    for (int value = 0; value < 5; value++) {
      lines.add(value < 4 ? "case " + value + ": {" : "default: {");
      bodies.add(block(depth + 1, false));
      breaks.add(random.nextInt(3) > 0);
      lines.add(breaks.getLast() ? "} break;" : "}");
    }
    lines.add("}");
    return () -> {
      for (int value = Math.min(x >>> 29, 4); value < bodies.size(); value++) {
        End end = bodies.get(value).run();
        if (end == End.RETURN || breaks.get(value)) {
          return end;
        }
      }
      return End.NORMALLY;
    };
  }

  private Statement call(int function) {
    lines.add("f" + function + "(x);");
    return () -> {
      functions.get(function).run();
      return End.NORMALLY;
    };
  }
}
