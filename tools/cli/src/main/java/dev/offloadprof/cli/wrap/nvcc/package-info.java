/** Lets nvcc run as it always does, and puts counters into the PTX and cubins that it makes. */
@NullMarked
package dev.offloadprof.cli.wrap.nvcc;

import org.jspecify.annotations.NullMarked;
