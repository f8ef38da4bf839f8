package dev.offloadprof.report.internal.names;

import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.nativelib.SharedObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns C++ symbols into the names in the source, through the system's C++ runtime. */
public final class Demangler {
  /** The C++ runtime recurses on the caller's stack. */
  private static final int MAX_SYMBOL_LENGTH = 1024;

  private static final int MAX_NAME_LENGTH = 1 << 16;

  /** Repeats an earlier part of the symbol, and so can double the length of the name. */
  private static final Pattern BACK_REFERENCE = Pattern.compile("S([0-9A-R]?[0-9A-Z])_");

  private static final int REFERENCES_PER_STEP = 8;

  private Demangler() {}

  /**
   * The readable form of a function's name in a profile. The "file;" or "file:" in front of a local
   * function stays. A C name comes back as it is, and so does any name without a C++ runtime or
   * beyond the limits.
   */
  public static String demangle(String name) {
    int start = Math.max(name.lastIndexOf(';'), name.lastIndexOf(':')) + 1;
    String symbol = name.substring(start);
    if (!symbol.startsWith("_Z") || symbol.length() > MAX_SYMBOL_LENGTH) {
      return name;
    }
    CxxRuntime runtime = CxxRuntime.INSTANCE.orElse(null);
    return runtime == null
        ? name
        : name.substring(0, start) + demangleInSteps(runtime, symbol).orElse(symbol);
  }

  /**
   * A type that is nested 40 deep has a short symbol and a name of terabytes, and the C++ runtime
   * cannot be stopped. So it gets a few more of the back references each time, while the rest point
   * at the symbol's second part, which is short.
   */
  private static Optional<String> demangleInSteps(CxxRuntime runtime, String symbol) {
    Matcher references = BACK_REFERENCE.matcher(symbol);
    char[] partial = symbol.toCharArray();
    List<Integer> stepEnds = new ArrayList<>();
    for (int seen = 0; references.find(); seen++) {
      Arrays.fill(partial, references.start(1), references.end(1), '0');
      if (seen > 0 && seen % REFERENCES_PER_STEP == 0) {
        stepEnds.add(references.start());
      }
    }
    for (int end : stepEnds) {
      symbol.getChars(0, end, partial, 0);
      if (runtime.demangle(new String(partial)).isEmpty()) {
        return Optional.empty();
      }
    }
    return runtime.demangle(symbol);
  }

  /** Loaded for the first mangled name. */
  private record CxxRuntime(Native c, long function) {
    static final Optional<CxxRuntime> INSTANCE = loadFirst();

    private static Optional<CxxRuntime> loadFirst() {
      try {
        Native c = Native.open();
        return Stream.of("libstdc++.so.6", "libc++abi.so.1", "libc++abi.dylib")
            .flatMap(library -> SharedObject.open(c, library).stream())
            .map(library -> new CxxRuntime(c, library.find("__cxa_demangle")))
            .filter(runtime -> runtime.function != 0)
            .findFirst();
      } catch (IOException | IllegalCallerException noNativeAccess) {
        return Optional.empty();
      }
    }

    Optional<String> demangle(String symbol) {
      try (NativeMemory memory = new NativeMemory(c)) {
        long result = c.call(function, memory.copyOf(symbol), 0, 0, memory.words(0));
        if (result == 0) {
          return Optional.empty();
        }
        String name = c.text(result);
        c.free(result);
        return name.length() <= MAX_NAME_LENGTH ? Optional.of(name) : Optional.empty();
      }
    }
  }
}
