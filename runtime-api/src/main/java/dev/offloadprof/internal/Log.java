package dev.offloadprof.internal;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The profiler's messages. slf4j starts with the first one, since starting it may print. */
public final class Log {
  private static final int REMEMBERED_WARNINGS = 256;

  private final SequencedSet<String> warned = new LinkedHashSet<>();
  private final boolean verbose;

  public Log(boolean verbose) {
    this.verbose = verbose;
  }

  /** Logs a warning, unless it was logged lately, and returns it. */
  public String warn(String text) {
    // A cause that is quoted at the end may bring its own full stop.
    String message = text.endsWith("..") ? text.substring(0, text.length() - 1) : text;
    if (isNew(message)) {
      logger().warn("{}", message);
    }
    return message;
  }

  /** Logs a fault of the profiler's own, and returns its description. */
  public String bug(Throwable failure) {
    String message = "The profiler failed, and the application goes on: " + failure;
    if (isNew(message)) {
      logger().error(message, failure);
    }
    return message;
  }

  /** What {@code LLVM_PROFILE_VERBOSE} asks for. */
  public void detail(String message) {
    if (verbose) {
      logger().info("{}", message);
    } else {
      logger().debug("{}", message);
    }
  }

  private synchronized boolean isNew(String message) {
    boolean added = warned.add(message);
    if (warned.size() > REMEMBERED_WARNINGS) {
      warned.removeFirst();
    }
    return added;
  }

  /** Synchronized, since slf4j prints a warning if a second thread logs while it starts. */
  private static synchronized Logger logger() {
    return LoggerFactory.getLogger("dev.offloadprof");
  }
}
