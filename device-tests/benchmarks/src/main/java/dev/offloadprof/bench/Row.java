package dev.offloadprof.bench;

import java.nio.file.Path;

/** One benchmark. It measures itself beside its peer, and throws if a count is wrong. */
interface Row {
  /** What selects it on the command line, and names its folder. */
  String name();

  /** Builds what needs a compiler. The folder may then move to the machine that measures. */
  default void prepare(Path folder) throws Exception {}

  /** Measures, and returns Markdown for docs/performance.md. */
  String run(Path folder) throws Exception;

  /** Whether {@link #run} left something that needs another {@link #prepare} and run. */
  default boolean wantsAnotherRound(Path folder) {
    return false;
  }

  /** A row that needs an NVIDIA GPU is left out where there is none, unless it is named. */
  default boolean needsGpu() {
    return false;
  }
}
