package dev.offloadprof.ptx.syntax;

import java.util.List;

/** An operand of an instruction, or one value of an initialiser. */
public sealed interface Operand {
  /** A register, variable, function or label, as in {@code %r1} and {@code table+8}. */
  record Name(String name, long offset) implements Operand {}

  /** {@code !%p1} */
  record Not(String predicate) implements Operand {}

  /** An integer, modulo 2^64. */
  record Whole(long value) implements Operand {}

  /** The bits of a {@code double}, or of a {@code float} that was written as {@code 0f3F800000}. */
  record Real(long bits, boolean isDouble) implements Operand {}

  /** {@code [%rd1+4]}. Only textures and tensors have more than one part. */
  record Address(List<Operand> parts) implements Operand {}

  /** {@code {%f1, %f2}} */
  record Vector(List<Operand> elements) implements Operand {}

  /** {@code (param0, param1)} */
  record Arguments(List<Operand> elements) implements Operand {}

  /** {@code %r1|%p1}, the two results of one instruction. */
  record Pair(Operand first, Operand second) implements Operand {}

  /** {@code 0xFF00(name)}, one byte of an address. */
  record Masked(long mask, Operand value) implements Operand {}
}
