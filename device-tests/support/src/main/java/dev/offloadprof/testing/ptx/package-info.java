/**
 * Runs integer PTX on the CPU, one thread at a time, as if each were alone in its warp. It shares
 * no code with the product's reader, and so can judge what the rewriter writes.
 */
package dev.offloadprof.testing.ptx;
