package dev.offloadprof;

import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.engine.ImageSource;
import java.util.Map;
import java.util.OptionalInt;

/** What stands behind {@code OffloadProfiler}. No method throws. */
interface Profiler {
  Status status();

  /** Tells of options that came after the start. */
  void noteLateOptions(Map<String, String> options);

  ProfiledModule registerModule(long module, ImageSource image, OptionalInt device);

  void registerShadow(long address);

  DumpResult dump();

  void reset();

  Tallies snapshot();
}
