/**
 * The mock's CUDA device. It is a JVM of its own, which the mock's libcuda starts and shares device
 * memory with, so that it also serves programs that are no JVM, and a JVM that is shutting down.
 */
package dev.offloadprof.mock.internal.ptx;
