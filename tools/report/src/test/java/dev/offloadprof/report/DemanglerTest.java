package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.report.internal.names.Demangler;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemanglerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          _Z5saxpyifPf        | saxpy(int, float, float*)
          _Z3maxIlET_S0_S0_   | long max<long>(long, long)
          a.hip;_ZL4stepj     | a.hip;step(unsigned int)
          C:/a.cu:_ZL4stepj   | C:/a.cu:step(unsigned int)
          f                   | f
          _Z9broken           | _Z9broken
          """)
  void demangles(String symbol, String name) {
    assertThat(Demangler.demangle(symbol)).isEqualTo(name);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aNameThatDoublesAtEachLevelHasALimit() {
    String type = "int";
    for (int level = 0; level < 12; level++) {
      type = "P<" + type + "," + type + ">";
    }
    assertThat(Demangler.demangle(nestedPairs(12)).replace(" ", "")).isEqualTo("f(" + type + ")");
    assertThat(Demangler.demangle(nestedPairs(60))).isEqualTo(nestedPairs(60));
  }

  /** The symbol of a function that takes a pair of pairs of pairs, and so on. */
  private static String nestedPairs(int depth) {
    StringBuilder symbol = new StringBuilder("_Z1f1PI" + "S_I".repeat(depth - 1) + "iiE");
    for (int level = 0; level < depth - 1; level++) {
      symbol.append('S').append(Integer.toString(level, 36).toUpperCase(Locale.ROOT)).append("_E");
    }
    return symbol.toString();
  }
}
