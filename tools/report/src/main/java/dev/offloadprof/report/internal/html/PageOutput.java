package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.internal.output.Words;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.WriterOutput;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where a template writes to. jte escapes every value for its place in the markup. */
final class PageOutput extends OwaspHtmlTemplateOutput {
  private static final Map<String, String> WITHOUT_LAYOUT = new ConcurrentHashMap<>();

  PageOutput(Writer out) {
    super(new WriterOutput(out));
  }

  /** Drops a template's line breaks and indentation, which would show in a line of code. */
  @Override
  public void writeContent(String markup) {
    super.writeContent(
        WITHOUT_LAYOUT.computeIfAbsent(
            markup, laidOut -> laidOut.replaceAll("\\R *", "").replace("</tr>", "</tr>\n")));
  }

  @Override
  public void writeUserContent(@Nullable String text) {
    super.writeUserContent(text == null ? null : Words.forMarkup(text));
  }
}
