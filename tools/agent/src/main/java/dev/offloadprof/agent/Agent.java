package dev.offloadprof.agent;

import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * {@code java -javaagent:offloadprof.jar[=name=value,...]}. This class alone is compiled for Java
 * 8, since a JVM that cannot load its agent aborts.
 */
@SuppressWarnings("PatternMatchingInstanceof")
public final class Agent {
  private static final int BAD_OPTION = 2;
  private static final int OLDEST_JAVA = 17;

  private Agent() {}

  /**
   * Starts the profiler in a class loader of its own, since the application's class path may hold
   * another release of the library under the same names. That copy then joins this one.
   */
  public static void premain(@Nullable String arguments) {
    String version = System.getProperty("java.specification.version", "");
    if (!version.matches("\\d+") || Integer.parseInt(version) < OLDEST_JAVA) {
      System.err.println(
          "offloadprof: this JVM is not profiled, since it is Java "
              + version
              + " and the profiler needs "
              + OLDEST_JAVA
              + ".");
      return;
    }
    URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader own = new URLClassLoader(new URL[] {jar}, platformLoader());
    try {
      own.loadClass("dev.offloadprof.agent.Isolated")
          .getMethod("start", String.class)
          .invoke(null, arguments == null ? "" : arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IllegalArgumentException) {
        // An exception out of premain would abort the JVM with a native stack trace.
        System.err.println(e.getCause().getMessage());
        System.exit(BAD_OPTION);
      }
      giveUp(e.getCause());
    } catch (ReflectiveOperationException | LinkageError e) {
      giveUp(e);
    }
  }

  /** The last in the chain, which knows the JDK and nothing of the application. */
  private static ClassLoader platformLoader() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader;
  }

  private static void giveUp(@Nullable Throwable cause) {
    System.err.println("offloadprof: could not start, and the application goes on: " + cause);
  }
}
