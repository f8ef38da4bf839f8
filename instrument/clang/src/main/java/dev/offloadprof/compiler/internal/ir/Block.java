package dev.offloadprof.compiler.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A basic block. The heading, which holds its label, may be empty for a function's entry. */
public record Block(Phrase heading, List<Instruction> instructions) {
  /** A new block with no instructions. */
  public static Block named(String name) {
    return new Block(new Lexer(name + ":\n").line(), new ArrayList<>());
  }

  /** The label as a branch spells it. */
  public String label() {
    return "%" + heading.get(0).text();
  }

  public Instruction terminator() {
    return instructions.get(instructions.size() - 1);
  }

  /** The labels that it may branch to, in the order written. */
  public List<String> successors() {
    // The cases of a switch are in brackets.
    List<Token> words = new ArrayList<>(terminator().tokens);
    terminator().tokens.forEach(token -> words.addAll(token.inner().tokens));
    return IntStream.range(1, words.size())
        .filter(i -> words.get(i - 1).is("label"))
        .mapToObj(i -> words.get(i).text())
        .toList();
  }

  /** Adds code at the top. Phis must stay first, and variables of a fixed size in the entry. */
  public void prepend(List<Instruction> code) {
    instructions.addAll((int) instructions.stream().takeWhile(Block::staysFirst).count(), code);
  }

  /** Whether it is a phi, or a variable of a fixed size. */
  public static boolean staysFirst(Instruction line) {
    return line.is("phi") || (line.is("alloca") && !line.operand(1).last().isLocal());
  }
}
