/** The benchmarks behind docs/performance.md. */
@NullMarked
package dev.offloadprof.bench;

import org.jspecify.annotations.NullMarked;
