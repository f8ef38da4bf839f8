/**
 * On an executor, {@code SnapshotSource} makes deltas and {@code Sender} delivers them. On the
 * driver, {@code Receiver} adds each once to a {@code Total}, which {@code HadoopOutput} writes.
 */
@NullMarked
package dev.offloadprof.spark.internal;

import org.jspecify.annotations.NullMarked;
