package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads operands and initialisers. Of constant expressions it knows sums and products. */
final class OperandReader {
  private final Cursor cursor;
  private int depth;

  OperandReader(Cursor cursor) {
    this.cursor = cursor;
  }

  /** From the start of an instruction. */
  List<Operand> readInstruction() throws CodeObjectException {
    if (cursor.accept("@")) {
      cursor.accept("!");
      cursor.skip();
    }
    do {
      cursor.skip();
    } while (cursor.startsWith("."));
    return readList(";");
  }

  Operand read() throws CodeObjectException {
    if (++depth > BodyReader.MAX_NESTING) {
      throw cursor.unexpected("fewer brackets");
    }
    Operand operand;
    if (cursor.accept("{")) {
      operand = new Operand.Vector(readList("}"));
    } else if (cursor.accept("(")) {
      operand = new Operand.Arguments(readList(")"));
    } else if (cursor.accept("[")) {
      operand = new Operand.Address(readList("]"));
    } else {
      operand = readSum();
    }
    operand = cursor.accept("|") ? new Operand.Pair(operand, read()) : operand;
    depth--;
    return operand;
  }

  private List<Operand> readList(String end) throws CodeObjectException {
    List<Operand> operands = new ArrayList<>();
    while (!cursor.accept(end)) {
      if (!operands.isEmpty()) {
        cursor.expect(",");
      }
      operands.add(read());
    }
    return operands;
  }

  private Operand readSum() throws CodeObjectException {
    Operand first = readTerm();
    long offset = 0;
    while (cursor.accept("+") || cursor.is("-")) {
      if (!(readTerm() instanceof Operand.Whole term)) {
        throw cursor.unexpected("an integer");
      }
      offset += term.value();
    }
    if (first instanceof Operand.Name name) {
      return new Operand.Name(name.name(), name.offset() + offset);
    }
    return first instanceof Operand.Whole whole ? new Operand.Whole(whole.value() + offset) : first;
  }

  private Operand readTerm() throws CodeObjectException {
    boolean isNegative = cursor.accept("-");
    if (isNegative || cursor.isNumber()) {
      return readNumber(isNegative);
    } else if (cursor.accept("!")) {
      return new Operand.Not(cursor.takeWord());
    }
    String name = cursor.takeWord();
    return name.equals("generic") && cursor.accept("(")
        ? readUpToParenthesis()
        : new Operand.Name(name, 0);
  }

  private Operand readUpToParenthesis() throws CodeObjectException {
    Operand inner = read();
    cursor.expect(")");
    return inner;
  }

  private Operand readNumber(boolean isNegative) throws CodeObjectException {
    String word = cursor.peek().toLowerCase(Locale.ROOT);
    boolean isBits = word.startsWith("0f") || word.startsWith("0d");
    if (isBits || word.contains(".") || (word.contains("e") && !word.startsWith("0x"))) {
      cursor.skip();
      try {
        boolean isDouble = !word.startsWith("0f");
        long bits = isBits ? Long.parseUnsignedLong(word.substring(2), 16) : readDecimal(word);
        long sign = isDouble ? Long.MIN_VALUE : 1L << (Float.SIZE - 1);
        return new Operand.Real(isNegative ? bits ^ sign : bits, isDouble);
      } catch (NumberFormatException e) {
        throw cursor.unexpected("a number");
      }
    }
    long value = cursor.takeNumber();
    while (cursor.accept("*")) {
      value *= cursor.takeNumber();
    }
    return cursor.accept("(")
        ? new Operand.Masked(value, readUpToParenthesis())
        : new Operand.Whole(isNegative ? -value : value);
  }

  /** The sign in {@code 1e-3} ends the first token. */
  private long readDecimal(String word) throws CodeObjectException {
    String text = word.endsWith("e") ? word + cursor.take() + cursor.take() : word;
    return Double.doubleToLongBits(Double.parseDouble(text));
  }
}
