package dev.offloadprof.compiler.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A function with a body. Its own tokens are those of its header. */
public final class IrFunction extends Entity {
  private final List<Block> blocks = new ArrayList<>();
  private final Phrase closingBrace;

  IrFunction(Phrase header, Lexer body) {
    super(header);
    Phrase line = body.line();
    for (; !line.get(0).is("}"); line = body.line()) {
      if (!body.hasMore() || line.get(0).is("define")) {
        throw new IllegalArgumentException("The body of " + name() + " has no closing line.");
      } else if (line.get(1).is(":")) {
        blocks.add(new Block(line, new ArrayList<>()));
      } else if (blocks.isEmpty()) {
        blocks.add(new Block(EMPTY, new ArrayList<>(List.of(new Instruction(line)))));
      } else {
        blocks.get(blocks.size() - 1).instructions().add(new Instruction(line));
      }
    }
    closingBrace = line;
  }

  /** The first is the entry. */
  public List<Block> blocks() {
    return blocks;
  }

  /** As a phi spells it. An entry without a heading takes the number after the parameters'. */
  public String labelOf(Block block) {
    if (!block.heading().tokens.isEmpty()) {
      return block.label();
    }
    return "%"
        + symbol().inner().split().stream()
            .filter(parameter -> parameter.last().text().matches("%\\d+"))
            .count();
  }

  public Stream<Instruction> instructions() {
    return blocks.stream().flatMap(block -> block.instructions().stream());
  }

  @Override
  public Stream<Phrase> lines() {
    List<Phrase> lines = new ArrayList<>(List.of(this));
    for (Block block : blocks) {
      lines.add(block.heading());
      lines.addAll(block.instructions());
    }
    lines.add(closingBrace);
    return lines.stream();
  }
}
