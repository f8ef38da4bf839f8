package dev.offloadprof.nativelib;

import java.io.IOException;
import java.nio.file.Path;

/** Chooses the bridge. For Java 22 and later, the jar has another version of this class. */
final class Bridges {
  private Bridges() {}

  static Bridge open(Path unpackUnder) throws IOException {
    return JniBridge.load(unpackUnder);
  }
}
