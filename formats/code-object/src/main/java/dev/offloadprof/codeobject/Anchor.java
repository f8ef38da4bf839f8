package dev.offloadprof.codeobject;

/**
 * An object in {@code .dynsym}. Its device address less {@code address} is the load bias.
 *
 * @param pointers for a table, the virtual address that each of its words must hold once the bias
 *     is taken off, or 0 for a word that stays null; empty for any other object
 */
@SuppressWarnings("ArrayRecordComponent")
public record Anchor(String symbol, long address, long size, long[] pointers) {}
