package dev.offloadprof.codeobject;

/** Memory that can be read without the risk of a fault. */
@FunctionalInterface
public interface ByteSource {
  /** Copies bytes into the array and returns how many: fewer than asked where the memory ends. */
  int read(long address, byte[] into, int offset, int length);
}
