/**
 * What offloadprof adds to PTX that it rewrites, and how to read that back.
 *
 * <p>Code from clang says what its counters mean in LLVM's coverage mapping. Rewritten PTX says it
 * in a {@link dev.offloadprof.codeobject.rewritten.CounterMap}, which is stored in a global
 * variable so that it is still there once the PTX has been assembled or linked.
 */
package dev.offloadprof.codeobject.rewritten;
