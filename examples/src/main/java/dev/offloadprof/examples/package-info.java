/** Applications that use offloadprof, and the little GPU API that they share. */
@NullMarked
package dev.offloadprof.examples;

import org.jspecify.annotations.NullMarked;
