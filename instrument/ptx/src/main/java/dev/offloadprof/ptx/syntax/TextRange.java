package dev.offloadprof.ptx.syntax;

/** The bytes of a module from {@code start} up to {@code end}. */
public record TextRange(int start, int end) {}
