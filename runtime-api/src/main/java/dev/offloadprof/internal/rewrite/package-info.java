/**
 * The option {@code instrument}: gives the native hooks a copy with counters of the CUDA code that
 * the application loads. Nothing here is loaded until a hook asks.
 */
package dev.offloadprof.internal.rewrite;
