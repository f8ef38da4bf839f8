package dev.offloadprof.codeobject.internal.elf;

/** A defined ELF symbol. */
public record Symbol(String name, long value, long size, int section) {}
