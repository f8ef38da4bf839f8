package dev.offloadprof.ptx.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bytes that a DWARF section spells out as {@code .b8 1, 2} and {@code .b64 label}. */
final class DebugSection {
  private static final Map<String, Integer> WIDTHS =
      Map.of(".b8", 1, ".b16", 2, ".b32", 4, ".b64", 8);

  private final Map<Integer, String> labels = new HashMap<>();
  private final byte[] bytes;
  private int offset;

  DebugSection(PtxModule module, String name) throws CodeObjectException {
    ByteArrayOutputStream assembled = new ByteArrayOutputStream();
    for (TextRange part : module.sections().getOrDefault(name, List.of())) {
      Cursor cursor = new Cursor(module.textOf(part).getBytes(ISO_8859_1));
      while (!cursor.atEnd()) {
        Integer width = WIDTHS.get(cursor.take());
        if (width != null) {
          do {
            assemble(cursor, width, assembled);
          } while (cursor.accept(","));
        }
      }
    }
    this.bytes = assembled.toByteArray();
  }

  private void assemble(Cursor cursor, int width, ByteArrayOutputStream assembled)
      throws CodeObjectException {
    long value = 0;
    if (cursor.accept("-")) {
      value = -cursor.takeNumber();
    } else if (cursor.isNumber()) {
      value = cursor.takeNumber();
    } else {
      labels.put(assembled.size(), cursor.take());
      if (cursor.accept("+") || cursor.accept("-")) {
        cursor.skip();
      }
    }
    for (int i = 0; i < width; i++) {
      assembled.write((int) (value >>> (8 * i)));
    }
  }

  int offset() {
    return offset;
  }

  boolean hasMore() {
    return offset < bytes.length;
  }

  /** The label whose address stands at the offset, if one does. */
  @Nullable String label() {
    return labels.get(offset);
  }

  void skip(long count) throws CodeObjectException {
    if (count < 0 || count > bytes.length - offset) {
      throw new CodeObjectException("its debug information is cut off");
    }
    offset += (int) count;
  }

  long number(int width) throws CodeObjectException {
    skip(width);
    long value = 0;
    for (int i = 1; i <= width; i++) {
      value = value << 8 | (bytes[offset - i] & 0xff);
    }
    return value;
  }

  /** A number in LEB128, which has seven bits in each byte. */
  long variableNumber() throws CodeObjectException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      long part = number(1);
      value |= (part & 0x7f) << shift;
      if (part < 0x80) {
        return value;
      }
    }
  }

  String string() throws CodeObjectException {
    int start = offset;
    while (number(1) != 0) {
      // Up to the NUL.
    }
    return new String(bytes, start, offset - 1 - start, UTF_8);
  }
}
