/** Reads the coverage mapping that {@code clang -fcoverage-mapping} leaves in an object. */
package dev.offloadprof.format.internal.coverage;
