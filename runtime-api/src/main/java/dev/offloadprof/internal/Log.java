package dev.offloadprof.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** The profiler's messages. slf4j starts with the first one, since starting it may print. */
public final class Log {
  private static final int REMEMBERED_WARNINGS = 256;

  private static volatile @Nullable Logger logger;

  private final Set<String> warned = new ConcurrentSkipListSet<>();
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

  private boolean isNew(String message) {
    if (warned.size() > REMEMBERED_WARNINGS) {
      warned.clear();
    }
    return warned.add(message);
  }

  /** Repeats a warning on standard error if the application has no logging back end. */
  public void makeSureItIsSeen(String warning) {
    if (logger() instanceof NOPLogger && isNew("unseen " + warning)) {
      System.err.println("offloadprof: " + warning);
    }
  }

  /** No holder class: one whose initialiser meets a full heap is broken for good. */
  private static Logger logger() {
    Logger started = logger;
    return started != null ? started : start();
  }

  /** A second thread waits here, where slf4j would print a warning. */
  private static synchronized Logger start() {
    Logger started = LoggerFactory.getLogger("dev.offloadprof");
    logger = started;
    return started;
  }
}
