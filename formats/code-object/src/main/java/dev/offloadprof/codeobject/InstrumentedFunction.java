package dev.offloadprof.codeobject;

import dev.offloadprof.format.RawFunction;
import org.jspecify.annotations.Nullable;

/**
 * A function's record, and where its counters and MC/DC bitmap lie.
 *
 * @param uniform the counts of executions in full waves, if the layout has them; always 8 bytes
 *     each
 */
public record InstrumentedFunction(
    RawFunction raw,
    Location record,
    Location counters,
    @Nullable Location uniform,
    @Nullable Location bitmap) {}
