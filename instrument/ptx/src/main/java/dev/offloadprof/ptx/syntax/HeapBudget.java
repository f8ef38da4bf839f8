package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;

/**
 * Estimates what reading and rewriting a module will take, and refuses it at half the heap. The
 * heap is the application's, which must not run out of it for our sake.
 */
final class HeapBudget {
  private static final int PER_TEXT_BYTE = 10;
  private static final int PER_STATEMENT = 160;
  private static final int PER_OPERAND = 60;
  private static final int PER_FUNCTION = 1000;
  private static final int PER_BLOCK = 1500;

  private long left = Runtime.getRuntime().maxMemory() / 2;

  HeapBudget(int textLength) throws CodeObjectException {
    spend((long) PER_TEXT_BYTE * textLength);
  }

  void addStatement() throws CodeObjectException {
    spend(PER_STATEMENT);
  }

  void addOperand() throws CodeObjectException {
    spend(PER_OPERAND);
  }

  /** Only one flow graph is held at a time, so that of this function must fit, and no more. */
  void addFunction(long mostBlocks) throws CodeObjectException {
    spend(PER_FUNCTION + PER_BLOCK * mostBlocks);
    left += PER_BLOCK * mostBlocks;
  }

  private void spend(long bytes) throws CodeObjectException {
    left -= bytes;
    if (left < 0) {
      throw new CodeObjectException(
          "its PTX is over the limit that the Java heap sets; raise -Xmx");
    }
  }
}
