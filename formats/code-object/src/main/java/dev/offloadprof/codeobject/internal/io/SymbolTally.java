package dev.offloadprof.codeobject.internal.io;

import dev.offloadprof.codeobject.CodeObjectException;

/** Counts the symbols that a parser keeps, and refuses more than the limits or the heap allow. */
public final class SymbolTally {
  /** With what is later made from it. */
  private static final int HEAP_PER_SYMBOL = 250;

  private int count;
  private long nameBytes;
  private long heapBytes;

  public void add(String name) throws CodeObjectException {
    nameBytes += name.length();
    Limits.check(++count, Limits.GLOBALS, "the number of profile symbols");
    Limits.check(nameBytes, Limits.SYMBOL_NAMES_BYTES, "the size of the profile symbols' names");
    addData(HEAP_PER_SYMBOL + name.length());
  }

  /** Counts bytes that are kept with a symbol. */
  public void addData(int bytes) throws CodeObjectException {
    heapBytes = Limits.checkHeapBesideImage(heapBytes + bytes, "the profile symbols");
  }
}
