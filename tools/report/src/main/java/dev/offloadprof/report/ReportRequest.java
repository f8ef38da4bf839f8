package dev.offloadprof.report;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What to report on.
 *
 * @param profiles raw, indexed or text profiles, or folders of them
 * @param objects code objects for the profiles that have none saved beside them, and code that
 *     never ran but should count: ELF files, offload bundles, PTX, cubins or fat binaries
 * @param sourceRoots each {@code FROM=TO} replaces the start of the paths that were compiled in;
 *     each plain folder is searched for the longest tail of such a path
 * @param excludes a source file is left out if one of these is found in its path
 * @param allowMissingSources whether an HTML report may show counts without their source text
 */
public record ReportRequest(
    List<Path> profiles,
    List<Path> objects,
    List<String> sourceRoots,
    List<Pattern> excludes,
    boolean allowMissingSources) {

  public ReportRequest {
    profiles = List.copyOf(profiles);
    objects = List.copyOf(objects);
    sourceRoots = List.copyOf(sourceRoots);
    excludes = List.copyOf(excludes);
    if (profiles.isEmpty()) {
      throw new IllegalArgumentException("A report needs at least one profile or folder.");
    }
  }

  /** All that the runtime left in these files or folders. */
  public static ReportRequest of(Path... profiles) {
    return new ReportRequest(List.of(profiles), List.of(), List.of(), List.of(), false);
  }

  public ReportRequest withObjects(Path... files) {
    return new ReportRequest(profiles, List.of(files), sourceRoots, excludes, allowMissingSources);
  }
}
