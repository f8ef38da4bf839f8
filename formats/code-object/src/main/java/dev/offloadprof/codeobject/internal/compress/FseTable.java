package dev.offloadprof.codeobject.internal.compress;

import dev.offloadprof.codeobject.CodeObjectException;

/** A finite state entropy table: for each state its symbol, and how to reach the next state. */
final class FseTable {
  /** Stands for a probability below one cell, which still gets a cell, at the table's end. */
  private static final int RARE = -1;

  private static final int MIN_LOG = 5;

  private final int log;
  private final int[] symbols;
  private final int[] bits;
  private final int[] bases;

  private FseTable(int log) {
    this.log = log;
    symbols = new int[1 << log];
    bits = new int[1 << log];
    bases = new int[1 << log];
  }

  static FseTable ofOneSymbol(int symbol, int symbolCount) throws CodeObjectException {
    if (symbol >= symbolCount) {
      throw ZstdFrames.damaged("a table has an unknown symbol");
    }
    FseTable table = new FseTable(0);
    table.symbols[0] = symbol;
    return table;
  }

  /** The shares must fill the table's {@code 2^log} cells. */
  static FseTable of(int log, int[] shares) {
    FseTable table = new FseTable(log);
    int size = 1 << log;
    int firstRare = size;
    int[] next = new int[shares.length];
    for (int symbol = 0; symbol < shares.length; symbol++) {
      next[symbol] = Math.abs(shares[symbol]);
      if (shares[symbol] == RARE) {
        table.symbols[--firstRare] = symbol;
      }
    }
    int cell = 0;
    for (int symbol = 0; symbol < shares.length; symbol++) {
      for (int i = 0; i < shares[symbol]; i++) {
        table.symbols[cell] = symbol;
        do {
          cell = (cell + (size >> 1) + (size >> 3) + 3) & (size - 1);
        } while (cell >= firstRare);
      }
    }
    for (int state = 0; state < size; state++) {
      int rank = next[table.symbols[state]]++;
      table.bits[state] = log - highestBit(rank);
      table.bases[state] = (rank << table.bits[state]) - size;
    }
    return table;
  }

  static FseTable read(ForwardBits in, int maxLog, int symbolCount) throws CodeObjectException {
    int log = in.read(4) + MIN_LOG;
    if (log > maxLog) {
      throw ZstdFrames.damaged("a table is too large");
    }
    int[] shares = new int[symbolCount];
    int free = 1 << log;
    for (int symbol = 0; free > 0; symbol++) {
      if (symbol >= symbolCount) {
        throw ZstdFrames.damaged("a table has an unknown symbol");
      }
      int share = readUpTo(in, free + 1) - 1;
      shares[symbol] = share;
      free -= Math.abs(share);
      int moreZeros = share == 0 ? 3 : 0;
      while (moreZeros == 3) {
        moreZeros = in.read(2);
        symbol += moreZeros;
      }
    }
    in.alignToByte();
    return of(log, shares);
  }

  /** Reads a value from 0 to {@code max}; the smallest values take one bit less. */
  private static int readUpTo(ForwardBits in, int max) throws CodeObjectException {
    int shortBits = highestBit(max);
    int shortValues = (2 << shortBits) - 1 - max;
    int value = in.read(shortBits);
    return value < shortValues || in.read(1) == 0 ? value : value + (1 << shortBits) - shortValues;
  }

  private static int highestBit(int value) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
  }

  int firstState(BackwardBits in) {
    return in.read(log);
  }

  int symbol(int state) {
    return symbols[state];
  }

  int nextState(int state, BackwardBits in) {
    return bases[state] + in.read(bits[state]);
  }
}
