package dev.offloadprof.panama.internal;

import dev.offloadprof.nativelib.Native;

/**
 * Calls the vendors' functions through JNI, which needs no types. For Java 22 and later, the jar
 * has another version of this class.
 */
final class Bindings {
  private Bindings() {}

  /** Loading the JNI library is the only restricted step, and fails by itself. */
  static void requireAccess() {}

  static long call(Native c, String name, long function, long[] arguments) {
    return c.call(function, arguments);
  }
}
