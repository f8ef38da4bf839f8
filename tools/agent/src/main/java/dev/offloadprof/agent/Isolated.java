package dev.offloadprof.agent;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfilerOptions;

/** The part of the agent that runs in its own class loader. */
public final class Isolated {
  private Isolated() {}

  public static void start(String arguments) {
    OffloadProfiler.register(ProfilerOptions.parse(arguments));
  }
}
