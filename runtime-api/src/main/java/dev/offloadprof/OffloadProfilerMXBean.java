package dev.offloadprof;

import java.util.List;

/**
 * The profiler in the platform MBean server, as {@value #NAME}. It appears when the application
 * loads its first instrumented code.
 */
public interface OffloadProfilerMXBean {
  /** The MBean's object name. */
  String NAME = "dev.offloadprof:type=OffloadProfiler";

  /** The text of {@link OffloadProfiler#status()}. */
  String getStatus();

  /**
   * Calls {@link OffloadProfiler#dump()}, and returns the files.
   *
   * @throws IllegalStateException with the dump's problems, if it had any
   */
  List<String> dump();

  /** Calls {@link OffloadProfiler#reset()}. */
  void reset();
}
