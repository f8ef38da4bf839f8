package dev.offloadprof.bench.client;

import dev.offloadprof.OffloadProfiler;

/**
 * The JVM that {@code RegisterBench} measures. It calls {@code register()} if it has an argument.
 */
public final class RegisterClient {
  private RegisterClient() {}

  public static void main(String[] arguments) {
    if (arguments.length > 0 && OffloadProfiler.register().isActive()) {
      throw new IllegalStateException("This row needs a machine with no GPU runtime.");
    }
  }
}
