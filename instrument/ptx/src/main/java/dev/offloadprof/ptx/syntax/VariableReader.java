package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.ArrayList;
import java.util.List;

/** Reads declarations, and the parameter lists of functions. */
final class VariableReader {
  private final Cursor cursor;

  VariableReader(Cursor cursor) {
    this.cursor = cursor;
  }

  /** Reads {@code .reg .b32 a, b<4>;} or {@code .global .align 4 .b8 name[4] = {1, 2};}. */
  List<Variable> readDeclaration() throws CodeObjectException {
    List<Variable> variables = new ArrayList<>(List.of(readQualified()));
    while (cursor.accept(",")) {
      variables.add(readNamed(variables.get(0).qualifiers(), variables.get(0).alignment()));
    }
    cursor.expect(";");
    return variables;
  }

  /** From {@code .entry} or {@code .func}. */
  Variable.Signature readSignature() throws CodeObjectException {
    cursor.skip();
    if (cursor.accept(".attribute")) {
      cursor.skipBrackets("(", ")");
    }
    List<Variable> results = readParameters();
    cursor.skip();
    return new Variable.Signature(results, readParameters());
  }

  private List<Variable> readParameters() throws CodeObjectException {
    List<Variable> parameters = new ArrayList<>();
    if (cursor.accept("(")) {
      while (!cursor.accept(")")) {
        parameters.add(readQualified());
        cursor.accept(",");
      }
    }
    return parameters;
  }

  private Variable readQualified() throws CodeObjectException {
    List<String> qualifiers = new ArrayList<>();
    int alignment = 0;
    while (cursor.startsWith(".")) {
      qualifiers.addAll(List.of(cursor.take().substring(1).split("\\.", -1)));
      cursor.skipBrackets("(", ")"); // Of an attribute.
      if (qualifiers.remove("align")) {
        int bytes = cursor.takeInt();
        // After .ptr, it describes what the parameter points to.
        alignment = qualifiers.contains("ptr") ? alignment : bytes;
      }
    }
    return readNamed(qualifiers, alignment);
  }

  private Variable readNamed(List<String> qualifiers, int alignment) throws CodeObjectException {
    String name = cursor.takeWord();
    int range = 0;
    if (cursor.accept("<")) {
      range = cursor.takeInt();
      cursor.expect(">");
    }
    long length = 1;
    while (cursor.accept("[")) {
      length *= cursor.is("]") ? 0 : cursor.takeNumber();
      cursor.expect("]");
    }
    List<Operand> values = new ArrayList<>();
    if (cursor.accept("=")) {
      flatten(new OperandReader(cursor).read(), values);
    }
    return new Variable(
        name, qualifiers, alignment, length == 0 ? values.size() : length, range, values);
  }

  private static void flatten(Operand value, List<Operand> into) {
    if (value instanceof Operand.Vector list) {
      list.elements().forEach(element -> flatten(element, into));
    } else {
      into.add(value);
    }
  }
}
