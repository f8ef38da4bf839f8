package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.MalformedException;
import java.util.List;

/** Records on their way into a sum: those of one indexed or text file, or of many raw ones. */
record ProfilePart(long flags, List<FunctionProfile> functions, Symbols symbols) {
  private static final long CARRIED =
      ProfileFlags.IR
          | ProfileFlags.CONTEXT_SENSITIVE
          | ProfileFlags.ENTRY_FIRST
          | ProfileFlags.LOOP_ENTRIES
          | ProfileFlags.BYTE_COVERAGE
          | ProfileFlags.FUNCTION_ENTRY_ONLY;

  /** Refuses, by name, a profile that has a part which the merged profile would lack. */
  static void checkCarried(long flags) throws MalformedException {
    if ((flags & ~CARRIED) == 0) {
      return;
    }
    if (ProfileFlags.has(flags, ProfileFlags.MEMPROF)) {
      throw cannotCarry("a memory profile (MemProf)");
    } else if (ProfileFlags.has(flags, ProfileFlags.TEMPORAL)) {
      throw cannotCarry("temporal profile traces");
    } else if (ProfileFlags.has(flags, ProfileFlags.DEBUG_CORRELATE)) {
      throw cannotCarry("counters that need correlation with debug info");
    }
    throw cannotCarry("the unknown flags 0x" + Long.toHexString(flags & ~CARRIED));
  }

  static MalformedException cannotCarry(String part) {
    return new MalformedException(
        "holds " + part + ", which offloadprof cannot carry; use llvm-profdata for this file");
  }
}
