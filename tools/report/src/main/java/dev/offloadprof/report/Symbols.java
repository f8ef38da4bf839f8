package dev.offloadprof.report;

import dev.offloadprof.report.internal.names.Demangler;

/** Makes the names in profiles and code objects readable. */
public final class Symbols {
  private Symbols() {}

  /** The C++ name of a symbol. It stays as it is if it has none, or if there is no C++ runtime. */
  public static String demangle(String symbol) {
    return Demangler.demangle(symbol);
  }
}
