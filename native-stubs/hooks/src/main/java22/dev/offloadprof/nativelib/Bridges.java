package dev.offloadprof.nativelib;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Chooses the bridge. The jar has this version of the class for Java 22 and later. */
final class Bridges {
  private Bridges() {}

  static Bridge open(Path unpackUnder) throws IOException {
    // Fails here, and not in a class initialiser, if the JVM denies native access.
    MemorySegment _ = MemorySegment.NULL.reinterpret(0);
    return new FfmBridge();
  }
}
