package dev.offloadprof.report;

import static org.assertj.core.api.Assertions.assertThat;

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
}
