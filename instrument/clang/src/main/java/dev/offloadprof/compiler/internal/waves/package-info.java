/**
 * Gives waves to the regions whose counts clang computes from others, such as an {@code else}.
 * Counts can be subtracted, but waves cannot: a wave may enter both sides of a branch.
 *
 * <p>It works on the IR of a coverage build before any pass has run, where the blocks still follow
 * the source. The counters that it adds are called probes, and clang treats them as its own.
 */
package dev.offloadprof.compiler.internal.waves;
