package dev.offloadprof.codeobject.internal.elf;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.SymbolTally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** An ELF symbol table. Names become strings only for the symbols that are asked for. */
public final class SymbolTable {
  static final SymbolTable EMPTY = new SymbolTable(Bytes.EMPTY, Bytes.EMPTY);

  private static final int ENTRY_BYTES = 24;
  private static final int UNDEFINED = 0;
  private static final int OBJECT = 1;

  private final Bytes entries;
  private final Bytes names;

  SymbolTable(Bytes entries, Bytes names) {
    this.entries = entries;
    this.names = names;
  }

  public int size() {
    return entries.length() / ENTRY_BYTES;
  }

  public Symbol get(long index) throws CodeObjectException {
    long at = index * ENTRY_BYTES;
    return new Symbol(
        names.string(entries.u32(at)),
        entries.u64(at + 8),
        entries.u64(at + 16),
        entries.u16(at + 6));
  }

  /** The symbol's value, or nothing if it is not defined in this file. */
  public OptionalLong valueOf(long index) throws CodeObjectException {
    return isDefined(index)
        ? OptionalLong.of(entries.u64(index * ENTRY_BYTES + 8))
        : OptionalLong.empty();
  }

  /** The defined symbols whose names start with any of the prefixes, in the table's order. */
  public List<Symbol> startingWith(String... prefixes) throws CodeObjectException {
    List<Symbol> found = new ArrayList<>();
    SymbolTally tally = new SymbolTally();
    for (int i = 1, size = size(); i < size; i++) {
      if (startsWithAny(i, prefixes) && isDefined(i)) {
        Symbol symbol = get(i);
        found.add(symbol);
        tally.add(symbol.name());
      }
    }
    return found;
  }

  /** The first defined symbol whose name starts with the prefix. */
  public Optional<Symbol> firstStartingWith(String prefix) throws CodeObjectException {
    for (int i = 1, size = size(); i < size; i++) {
      if (startsWithAny(i, prefix) && isDefined(i)) {
        return Optional.of(get(i));
      }
    }
    return Optional.empty();
  }

  /** The first object of this size whose name has the suffix, and not the prefix. */
  public Optional<Symbol> firstObject(long size, String suffix, String notPrefix)
      throws CodeObjectException {
    long nameBytes = 0;
    for (int i = 1; i < size() && nameBytes < Limits.SYMBOL_NAMES_BYTES; i++) {
      long at = (long) i * ENTRY_BYTES;
      if ((entries.u8(at + 4) & 0xf) == OBJECT && entries.u64(at + 16) == size && isDefined(i)) {
        Symbol symbol = get(i);
        if (symbol.name().endsWith(suffix) && !symbol.name().startsWith(notPrefix)) {
          return Optional.of(symbol);
        }
        nameBytes += symbol.name().length();
      }
    }
    return Optional.empty();
  }

  public boolean startsWithAny(long index, String... prefixes) throws CodeObjectException {
    long name = entries.u32(index * ENTRY_BYTES);
    for (String prefix : prefixes) {
      if (names.matches(name, prefix)) {
        return true;
      }
    }
    return false;
  }

  private boolean isDefined(long index) throws CodeObjectException {
    return entries.u16(index * ENTRY_BYTES + 6) != UNDEFINED;
  }
}
