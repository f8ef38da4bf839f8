package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.report.internal.source.NamedCondition;
import dev.offloadprof.report.internal.source.Sources;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A name is right if the counts beside it are those of that very condition, as Java finds them. */
class ConditionNamesTest {
  private static final int RUNS = 210;
  private static final String MACROS =
      """
      #define WHEN(c) if (c) sum++
      #define UNLESS(c) if (!(c)) sum++
      #define VALUE(e) sum += (e)
      #define OUTER(a, c) \\
        /* "(" */ UNLESS(c)
      #define REST(format, ...) sum += use(format, __VA_ARGS__)
      #define BOTH(a, b) ((a) && (b))
      """;
  private static final List<String> USES =
      List.of("WHEN(%s)", "UNLESS(%s)", "VALUE(%s)", "OUTER(')', %s)", "REST(\"a, (\", %s)");

  @TempDir Path folder;

  /** A comparison that counts how it is evaluated. */
  private static final class Comparison implements IntPredicate {
    final int divisor;
    final int limit;
    int timesTrue;
    int timesFalse;

    Comparison(int divisor, int limit) {
      this.divisor = divisor;
      this.limit = limit;
    }

    @Override
    public boolean test(int x) {
      boolean isTrue = x % divisor < limit;
      timesTrue += isTrue ? 1 : 0;
      timesFalse += isTrue ? 0 : 1;
      return isTrue;
    }

    String code() {
      return "x % " + divisor + " < " + limit;
    }
  }

  private record Expression(String code, IntPredicate value) {}

  private static Expression expression(Random random, int depth, List<Comparison> comparisons) {
    if (depth == 0) {
      int divisor = 3 + comparisons.size();
      Comparison comparison = new Comparison(divisor, 1 + random.nextInt(divisor - 1));
      comparisons.add(comparison);
      return new Expression(comparison.code(), comparison);
    }
    Expression a = expression(random, random.nextInt(depth), comparisons);
    Expression b = expression(random, random.nextInt(depth), comparisons);
    return switch (random.nextInt(4)) {
      case 0 -> new Expression("(" + a.code + " && " + b.code + ")", a.value.and(b.value));
      case 1 -> new Expression("(" + a.code + " || " + b.code + ")", a.value.or(b.value));
      case 2 -> new Expression("!(" + a.code + " || " + b.code + ")", a.value.or(b.value).negate());
      default -> new Expression("BOTH(" + a.code + ", " + b.code + ")", a.value.and(b.value));
    };
  }

  @ParameterizedTest
  @CsvSource({"22, false", "23, true"})
  void conditionsInArgumentsHaveTheirOwnCounts(int clang, boolean isFromWindows)
      throws IOException {
    Random random = new Random(clang);
    StringBuilder body = new StringBuilder();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      List<Comparison> comparisons = new ArrayList<>();
      Expression expression = expression(random, 1 + i % 4, comparisons);
      for (int x = 0; x < RUNS; x++) {
        boolean _ = expression.value.test(x);
      }
      body.append(USES.get(i % USES.size()).formatted(expression.code)).append(";\n");
      comparisons.forEach(
          each -> expected.add(each.code() + " " + each.timesTrue + " " + each.timesFalse));
    }
    String program =
        MACROS
            + "static int use(const char *s, int b) { return b; }\n"
            + "int main(void) { int sum = 0; for (int x = 0; x != %d; x++) {\n%s} return !sum; }"
                .formatted(RUNS, body);

    List<NamedCondition> conditions =
        conditionsOf(clang, isFromWindows ? "\uFEFF" + program.replace("\n", "\r\n") : program);

    assertThat(conditions.stream().skip(1))
        .map(
            each ->
                each.name().code().replaceAll("[()]", "")
                    + " "
                    + each.trueCount()
                    + " "
                    + each.falseCount())
        .containsExactlyElementsOf(expected);
  }

  @Test
  void whatCannotBeToldApartIsNumbered() throws IOException {
    List<NamedCondition> conditions =
        conditionsOf(
            22,
            """
            #if 1
            #define ODD(x) (x > 0 && x % 2)
            #define PAIR(a, b) (a && b)
            #else
            #define ODD(x) (x % 2 && x > 0)
            #define PAIR(a, b) (b && a)
            #endif
            #define WHEN(c) if (c) x++
            #define RUN(statements) statements
            int main(int x, char **v) {
              WHEN(ODD(x));
              WHEN(PAIR(x, x && v));
              RUN(if (x > 5) x++; if (x > 6) x++;)
              RUN(x = x > 7 ? 1 : 0);
              switch (x) { case 9: x++; }
              return x;
            }
            """);

    assertThat(conditions)
        .map(each -> each.name().toString())
        .containsExactly(
            "condition 1 of 2 in ODD(x) in WHEN",
            "condition 2 of 2 in ODD(x) in WHEN",
            "condition 1 of 3 in PAIR(x, x && v) in WHEN",
            "condition 2 of 3 in PAIR(x, x && v) in WHEN",
            "condition 3 of 3 in PAIR(x, x && v) in WHEN",
            "condition 1 of 2 in if (x > 5) x++; if (x > 6) x++; in RUN",
            "condition 2 of 2 in if (x > 5) x++; if (x > 6) x++; in RUN",
            "x > 7 in RUN",
            "switch (x)",
            "case 9");
  }

  private List<NamedCondition> conditionsOf(int clang, String program) throws IOException {
    Workspace work = new Workspace(folder.toRealPath());
    Files.writeString(work.path("main.c"), program);
    Command.of(clang == 22 ? Toolchain.llvm22("clang") : Toolchain.clang23())
        .with("-w", "-fprofile-instr-generate", "-fcoverage-mapping", "main.c", "-o", "main")
        .in(work.folder())
        .succeed();
    Path profile = work.run(work.path("main"), "main.profraw");
    Coverage coverage =
        Workspace.load(ReportRequest.of(profile).withObjects(work.path("main"))).coverage();
    Sources sources = new Sources(coverage.run(), coverage.caller().options());
    return new FileConditions(coverage, coverage.files().getFirst(), sources).conditions();
  }
}
