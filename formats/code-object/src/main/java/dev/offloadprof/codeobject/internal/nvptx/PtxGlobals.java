package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.SymbolTally;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the declarations of the profile's globals from PTX, and passes over everything else. */
public final class PtxGlobals {
  /** An alignment, a vector size and a type. */
  private static final int MAX_QUALIFIERS = 3;

  private final PtxTokens tokens;
  private final List<Global> globals = new ArrayList<>();
  private final SymbolTally declared = new SymbolTally();
  private final SymbolTally pointedTo = new SymbolTally();

  private PtxGlobals(Bytes text) {
    tokens = new PtxTokens(text);
  }

  public static List<Global> read(Bytes text) throws CodeObjectException {
    return new PtxGlobals(text).readModule();
  }

  private List<Global> readModule() throws CodeObjectException {
    while (tokens.skipToDirective("egc")) {
      if (tokens.accept(".extern")) {
        tokens.advance(); // Its state space: the variable is defined elsewhere.
      } else if (tokens.accept(".global") || tokens.accept(".const")) {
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
    for (int i = 0; i < MAX_QUALIFIERS && tokens.startsWith("."); i++) {
      if (tokens.accept(".align")) {
        tokens.advance();
      } else {
        elementBytes = tokens.integerTypeBytes();
        tokens.advance();
      }
    }
    if (!tokens.startsWith("__") || !isProfileGlobal()) {
      return;
    }
    if (elementBytes == 0) {
      throw tokens.unexpected("an integer type");
    }
    String name = tokens.take();
    declared.add(name);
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
        declared.addData(3 * elementBytes); // The stream doubles as it grows, and is then copied.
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
      pointedTo.add(target);
    }
  }
}
