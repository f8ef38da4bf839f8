/**
 * Kernel profiles of a whole Spark application. See {@link dev.offloadprof.spark.ProfilerPlugin}.
 */
@NullMarked
package dev.offloadprof.spark;

import org.jspecify.annotations.NullMarked;
