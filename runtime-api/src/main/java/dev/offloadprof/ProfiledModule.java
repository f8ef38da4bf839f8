package dev.offloadprof;

import java.util.Optional;

/** The registration of one loaded module. */
public interface ProfiledModule extends AutoCloseable {

  /** Why the module is not profiled, or why {@link #close()} could not collect it. */
  Optional<String> problem();

  /**
   * Collects the module's counts for the next dump. Call it before the module is unloaded. A second
   * call does nothing.
   */
  @Override
  void close();
}
