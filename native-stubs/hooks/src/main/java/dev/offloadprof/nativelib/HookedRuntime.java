package dev.offloadprof.nativelib;

/** A layer at which loads and unloads are seen. */
public enum HookedRuntime {
  /** The runtime under HIP. */
  HSA(1),
  /** The CUDA driver. */
  CUDA(2);

  /** Its value in offloadprof.h. */
  final int bit;

  HookedRuntime(int bit) {
    this.bit = bit;
  }
}
