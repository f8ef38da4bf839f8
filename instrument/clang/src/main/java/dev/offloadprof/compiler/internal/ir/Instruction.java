package dev.offloadprof.compiler.internal.ir;

import java.util.List;
import java.util.function.Function;

/** An instruction, or a debug record, whose opcode is then a word such as {@code #dbg_value}. */
public final class Instruction extends Phrase {
  private final String opcode;

  Instruction(Phrase line) {
    super(line.tokens, line.end);
    Token first = get(result().isEmpty() ? 0 : 2);
    opcode = first.is("tail", "musttail", "notail") ? "call" : first.text();
  }

  public Instruction(String text) {
    this(new Lexer("  " + text + "\n").line());
  }

  /** A copy with other texts for its tokens, as from {@link #replace}. */
  public Instruction copy(Function<Token, String> newText) {
    return new Instruction(new Lexer(source(newText)).line());
  }

  /** The value that it defines, as an operand spells it; empty if there is none. */
  public String result() {
    return get(1).is("=") ? get(0).text() : "";
  }

  public String opcode() {
    return opcode;
  }

  public boolean is(String word) {
    return opcode.equals(word);
  }

  /**
   * A part between commas after the opcode; empty beyond the last. Flags such as {@code volatile}
   * lead the first part, and each piece of metadata, such as {@code !dbg !7}, is a part at the end.
   */
  public Phrase operand(int index) {
    List<Phrase> parts = from(opcode).skip(1).split();
    return index < parts.size() ? parts.get(index) : EMPTY;
  }

  /** The blocks that a phi takes its values from. */
  public List<String> incomingLabels() {
    return from(opcode).split().stream()
        .map(edge -> edge.last().inner().last().text())
        .filter(label -> !label.isEmpty())
        .toList();
  }

  /** Makes it name another value or block. */
  public void rename(String from, String to) {
    replace(token -> token.is(from) ? to : token.text());
  }

  public boolean isCall() {
    return is("call") || is("invoke") || is("callbr");
  }

  /** The name of the function that a direct call calls; empty for any other instruction. */
  public String callee() {
    return isCall() ? find(Token::isGlobal).name() : "";
  }

  /** The arguments of a direct call. */
  public List<Phrase> arguments() {
    return find(Token::isGlobal).inner().split();
  }

  /** The code of inline assembly; empty for any other instruction. */
  public String assembly() {
    return isCall() && has("asm") ? from("asm").before(",").last().name() : "";
  }
}
