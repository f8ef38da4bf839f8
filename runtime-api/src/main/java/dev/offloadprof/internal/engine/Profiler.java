package dev.offloadprof.internal.engine;

import dev.offloadprof.DumpResult;
import dev.offloadprof.ProfiledModule;
import dev.offloadprof.Status;
import dev.offloadprof.internal.collect.Tallies;
import java.util.Map;
import java.util.OptionalInt;

/** What stands behind {@code OffloadProfiler}. No method throws. */
public interface Profiler {
  Status status();

  /** Tells of options that came after the start. */
  void noteLateOptions(Map<String, String> options);

  ProfiledModule registerModule(long module, ImageSource image, OptionalInt device);

  void registerShadow(long address);

  DumpResult dump();

  void reset();

  Tallies snapshot();
}
