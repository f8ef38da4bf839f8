package dev.offloadprof.compiler;

import java.nio.file.Path;

/** What a kernel is built for. */
public sealed interface Mode {
  /** Counts edges of the IR, for {@link Use}. */
  Mode PGO = new Pgo();

  /** Counts lines, regions, branches and MC/DC conditions of the source, for reports. */
  Mode COVERAGE = new Coverage();

  /** Neither counts nor uses a profile. */
  Mode PLAIN = new Plain();

  /** Optimises with an indexed profile. */
  static Mode use(Path profile) {
    return new Use(profile);
  }

  /** See {@link #PGO}. */
  record Pgo() implements Mode {}

  /** See {@link #COVERAGE}. */
  record Coverage() implements Mode {}

  /** See {@link #PLAIN}. */
  record Plain() implements Mode {}

  /** See {@link #use}. */
  record Use(Path profile) implements Mode {}
}
