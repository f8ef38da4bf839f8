package dev.offloadprof.internal.rewrite;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Builds HIP source with counters, found by {@link java.util.ServiceLoader}. Only offloadprof.jar
 * has one, so that the library stays light.
 */
public interface CoverageCompiler {
  /** Returns a bare code object. */
  byte[] compile(Path source, String architecture, List<String> flags) throws IOException;
}
