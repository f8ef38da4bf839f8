package dev.offloadprof;

import java.util.Locale;

/**
 * What the profiler is doing.
 *
 * @param state the state
 * @param reason why it is in that state, for people to read
 */
public record Status(State state, String reason) {

  /** The profiler's states. */
  public enum State {
    /** No GPU runtime is installed. */
    ABSENT,
    /** A GPU runtime is installed, and the application has loaded no instrumented code. */
    ARMED,
    /** The application has loaded instrumented code. */
    COLLECTING,
    /** A GPU runtime is installed but cannot be used, for want of a device, say. */
    UNUSABLE
  }

  @Override
  public String toString() {
    return state.name().toLowerCase(Locale.ROOT) + ": " + reason;
  }
}
