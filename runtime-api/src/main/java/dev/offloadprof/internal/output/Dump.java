package dev.offloadprof.internal.output;

import java.nio.file.Path;
import java.util.List;

/**
 * What bringing the files up to date did. The API shows it as a {@code DumpResult}.
 *
 * @param inFlight whether kernels were seen to be running
 */
public record Dump(List<Path> files, List<String> problems, boolean inFlight) {}
