package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.coverage.FunctionMapping;

/**
 * The counts of one function, and the source text that each of them stands for.
 *
 * @param origin where the mapping is from, for error messages
 */
public record MappedCounts(FunctionMapping mapping, Counts counts, String origin) {}
