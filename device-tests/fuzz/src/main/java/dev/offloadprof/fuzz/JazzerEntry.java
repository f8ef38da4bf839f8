package dev.offloadprof.fuzz;

import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls. */
public final class JazzerEntry {
  private static final FuzzTarget TARGET = FuzzTarget.named(System.getProperty("fuzz.target", ""));
  private static final Path SCRATCH = Path.of("input").toAbsolutePath();

  private JazzerEntry() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    TARGET.refusal(input, SCRATCH);
  }
}
