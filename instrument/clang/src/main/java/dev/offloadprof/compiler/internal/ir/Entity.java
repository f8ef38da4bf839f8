package dev.offloadprof.compiler.internal.ir;

import java.util.stream.Stream;

/** A line at the top level of a module. */
public sealed class Entity extends Phrase permits IrFunction {
  /** {@code OTHER} is what describes the module itself, such as its target or its source file. */
  public enum Kind {
    TYPE,
    COMDAT,
    GLOBAL,
    FUNCTION,
    ATTRIBUTES,
    METADATA,
    OTHER
  }

  Entity(Phrase line) {
    super(line.tokens, line.end);
  }

  /** A {@code GLOBAL} is a variable or an alias, and a {@code FUNCTION} may be only declared. */
  public Kind kind() {
    String first = get(0).text();
    return switch (get(1).is("=") ? first.substring(0, 1) : first) {
      case "%" -> Kind.TYPE;
      case "$" -> Kind.COMDAT;
      case "@" -> Kind.GLOBAL;
      case "!" -> Kind.METADATA;
      case "declare", "define" -> Kind.FUNCTION;
      case "attributes" -> Kind.ATTRIBUTES;
      default -> Kind.OTHER;
    };
  }

  /** The token that names it. A function's has the parameters in its brackets. */
  public Token symbol() {
    return kind() == Kind.FUNCTION ? find(Token::isGlobal) : before("=").last();
  }

  public String name() {
    return symbol().name();
  }

  /** This line and, for a function, those of its body. */
  public Stream<Phrase> lines() {
    return Stream.of(this);
  }
}
