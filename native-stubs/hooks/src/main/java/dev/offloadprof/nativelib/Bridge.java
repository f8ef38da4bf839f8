package dev.offloadprof.nativelib;

import java.nio.ByteBuffer;

/** All that depends on how Java reaches C. The rest of the product is written once, over this. */
interface Bridge {
  /** The most arguments that {@link #call} takes, which a kernel launch needs. */
  int MOST_ARGUMENTS = 11;

  /** Calls a C function whose arguments and result are integers or pointers. */
  long call(long function, long... arguments);

  /** A function of the C library, or 0. */
  long findInLibc(String name);

  ByteBuffer view(long address, int size);

  /** See {@link Native#handleCollector}. */
  long handleCollector();
}
