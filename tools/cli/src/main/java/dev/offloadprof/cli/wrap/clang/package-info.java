/** Runs the jobs that clang's driver plans, with the device code's IR rewritten on the way. */
@NullMarked
package dev.offloadprof.cli.wrap.clang;

import org.jspecify.annotations.NullMarked;
