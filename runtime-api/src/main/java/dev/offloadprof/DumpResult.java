package dev.offloadprof;

import java.nio.file.Path;
import java.util.List;

/**
 * What a dump did.
 *
 * @param files the profiles that are now up to date, one for each code object
 * @param problems what could not be read or written, which the next dump tries again; and, once,
 *     the modules since the last dump that could not be set up, or saved at their unload
 * @param inFlight whether counters were seen to move during the dump, so that kernels were running
 */
public record DumpResult(List<Path> files, List<String> problems, boolean inFlight) {

  /** Copies the lists. */
  public DumpResult {
    files = List.copyOf(files);
    problems = List.copyOf(problems);
  }
}
