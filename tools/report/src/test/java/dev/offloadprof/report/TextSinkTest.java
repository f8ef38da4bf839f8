package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.report.internal.output.TextSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class TextSinkTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final TextSink sink = new TextSink(bytes);

  @Test
  void numbersOfEveryLength() throws IOException {
    StringBuilder expected = new StringBuilder();
    for (long power = 1, digits = 1; digits <= 19; power *= 10, digits++) {
      for (long number : new long[] {power - 1, power, Long.MAX_VALUE / power}) {
        sink.number(number).ascii(' ');
        expected.append(number).append(' ');
      }
    }
    sink.flush();

    assertThat(bytes.toString(UTF_8)).isEqualTo(expected.toString());
  }

  @Test
  void escapesBeforeAndAfterOtherThanAscii() throws IOException {
    String line = "x".repeat(100_000);
    sink.escaped(line + "<\t\033é\"\u0085&")
        .escaped(new byte[] {'a', '>', (byte) 0xC3, '<', 'b'}, 1, 4);
    sink.flush();

    assertThat(bytes.toByteArray())
        .isEqualTo((line + "&lt;\t&#xFFFD;é&quot;&#xFFFD;&amp;&gt;\uFFFD&lt;").getBytes(UTF_8));
  }
}
