package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the declarations of the profile's globals from PTX, and passes over everything else. */
public final class PtxGlobals {
  private final PtxTokens tokens;
  private final List<Global> globals = new ArrayList<>();
  private int pointerCount;

  private PtxGlobals(Bytes text) {
    tokens = new PtxTokens(text);
  }

  public static List<Global> read(Bytes text) throws CodeObjectException {
    return new PtxGlobals(text).readModule();
  }

  private List<Global> readModule() throws CodeObjectException {
    int depth = 0;
    while (!tokens.atEnd()) {
      if (tokens.accept("{") || tokens.accept("(")) {
        depth++;
      } else if (tokens.accept("}") || tokens.accept(")")) {
        depth--;
      } else if (depth == 0 && tokens.accept(".extern")) {
        tokens.advance(); // Its state space: the variable is defined elsewhere.
      } else if (depth == 0 && (tokens.accept(".global") || tokens.accept(".const"))) {
        readVariable();
      } else {
        tokens.advance();
      }
    }
    return globals;
  }

  /** Reads {@code .align 8 .u64 name[9] = {1, generic(other)};}, if the name is a profile's. */
  private void readVariable() throws CodeObjectException {
    int elementBytes = 0;
    while (tokens.startsWith(".")) {
      if (tokens.accept(".align")) {
        tokens.advance();
      } else {
        elementBytes = integerBytes(tokens.take());
      }
    }
    if (!isProfileGlobal()) {
      return;
    }
    if (elementBytes == 0) {
      throw tokens.unexpected("an integer type");
    }
    String name = tokens.take();
    long elements = 1;
    if (tokens.accept("[")) {
      elements = tokens.is("]") ? 0 : tokens.takeNumber();
      tokens.expect("]");
    }
    Limits.check(elements, Limits.SECTION_BYTES / elementBytes, "the length of " + name);
    ByteArrayOutputStream initial = new ByteArrayOutputStream();
    Map<Long, String> pointers = new HashMap<>();
    if (tokens.accept("=")) {
      boolean isList = tokens.accept("{");
      do {
        readElement(elementBytes, initial, pointers);
        if (initial.size() > elements * elementBytes) {
          throw tokens.unexpected("the end of " + name);
        }
      } while (isList && tokens.accept(","));
      if (isList) {
        tokens.expect("}");
      }
    }
    tokens.expect(";");
    globals.add(
        new Global(
            name,
            elements * elementBytes,
            initial.size() == 0 ? Bytes.EMPTY : Bytes.of(initial.toByteArray()),
            Map.copyOf(pointers)));
    Limits.check(globals.size(), Limits.GLOBALS, "the number of profile globals");
  }

  private boolean isProfileGlobal() {
    for (String prefix : ProfileSymbols.GLOBAL_PREFIXES) {
      if (tokens.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private void readElement(int bytes, ByteArrayOutputStream initial, Map<Long, String> pointers)
      throws CodeObjectException {
    long value = 0;
    if (tokens.accept("-")) {
      value = -tokens.takeNumber();
    } else if (tokens.isNumber()) {
      value = tokens.takeNumber();
      // In an array of bytes, a pointer is spelled 0xFF(name), 0xFF00(name) and so on.
      if (tokens.accept("(")) {
        readPointer(value == 0xff ? initial.size() : -1, pointers);
        tokens.expect(")");
        value = 0;
      }
    } else {
      readPointer(initial.size(), pointers);
    }
    for (int i = 0; i < bytes; i++) {
      initial.write((int) (value >>> (8 * i)));
    }
  }

  /** Keeps only pointers to the start of a global, and none with a negative offset. */
  private void readPointer(long offset, Map<Long, String> pointers) throws CodeObjectException {
    boolean isGeneric = tokens.accept("generic");
    if (isGeneric) {
      tokens.expect("(");
    }
    String target = tokens.take();
    if (isGeneric) {
      tokens.expect(")");
    }
    long addend = tokens.accept("+") ? tokens.takeNumber() : 0;
    if (offset >= 0 && addend == 0) {
      pointers.put(offset, target);
      Limits.check(++pointerCount, Limits.GLOBALS, "the number of pointers in profile globals");
    }
  }

  private static int integerBytes(String type) {
    return switch (type) {
      case ".b8", ".u8", ".s8" -> 1;
      case ".b16", ".u16", ".s16" -> 2;
      case ".b32", ".u32", ".s32" -> 4;
      case ".b64", ".u64", ".s64" -> 8;
      default -> 0;
    };
  }
}
