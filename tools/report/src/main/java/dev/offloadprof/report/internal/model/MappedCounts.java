package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import java.util.List;
import java.util.OptionalLong;

/**
 * The counts of one function, and the source text that each of them stands for.
 *
 * @param builds the parts of the counts that came with waves
 * @param launches empty unless it is a kernel whose launches were all counted
 * @param origin where the mapping is from, for error messages
 */
public record MappedCounts(
    FunctionMapping mapping,
    Counts counts,
    List<BuildWaves> builds,
    OptionalLong launches,
    String origin) {}
