package dev.offloadprof.report.internal.output;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Indented XML that stays well formed whatever the text. The JDK's writer escapes markup, but lets
 * through characters that XML 1.0 cannot hold.
 */
public final class XmlOutput {
  /** The root element and all within it. */
  public interface Content {
    void writeTo(XmlOutput xml) throws XMLStreamException;
  }

  private final XMLStreamWriter xml;
  private int depth;

  private XmlOutput(XMLStreamWriter xml) {
    this.xml = xml;
  }

  public static void write(Writer out, List<String> comments, Content content) throws IOException {
    try {
      XmlOutput output =
          new XmlOutput(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out));
      output.xml.writeStartDocument("UTF-8", "1.0");
      for (String comment : comments) {
        output.newLine();
        // Two hyphens would end it.
        output.xml.writeComment(" " + Words.printable(comment).replaceAll("-+", "-") + " ");
      }
      content.writeTo(output);
      output.newLine();
      output.xml.flush();
    } catch (XMLStreamException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }

  public void start(String element) throws XMLStreamException {
    newLine();
    xml.writeStartElement(element);
    depth++;
  }

  public void end() throws XMLStreamException {
    depth--;
    newLine();
    xml.writeEndElement();
  }

  /** An element that has only attributes, and needs no {@link #end}. */
  public void empty(String element) throws XMLStreamException {
    newLine();
    xml.writeEmptyElement(element);
  }

  public void text(String element, String text) throws XMLStreamException {
    newLine();
    xml.writeStartElement(element);
    xml.writeCharacters(Words.forMarkup(text));
    xml.writeEndElement();
  }

  public void attribute(String name, Object value) throws XMLStreamException {
    xml.writeAttribute(name, Words.forMarkup(value.toString()));
  }

  private void newLine() throws XMLStreamException {
    xml.writeCharacters("\n" + " ".repeat(depth));
  }
}
