package dev.offloadprof.devicetests.harness;

/** How the profiler learns of a module. */
public enum Route {
  /** The hooks find it, and the application says nothing. */
  FOUND,
  /** Discovery is off, and the application registers it. */
  BY_HAND,
  /** Both. */
  BOTH
}
