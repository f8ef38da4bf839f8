package dev.offloadprof.agent;

import dev.offloadprof.OffloadProfiler;
import dev.offloadprof.ProfilerOptions;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/** {@code java -javaagent:offloadprof.jar[=name=value,...]}. */
public final class Agent {
  private static final int BAD_OPTION = 2;

  private Agent() {}

  /**
   * Starts the profiler in a class loader of its own, since the application's class path may hold
   * another release of the library under the same names. That copy then joins this one.
   */
  public static void premain(@Nullable String arguments) {
    URL jar = Agent.class.getProtectionDomain().getCodeSource().getLocation();
    ClassLoader own =
        new URLClassLoader("offloadprof", new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    try {
      own.loadClass("dev.offloadprof.agent.Agent$Isolated")
          .getMethod("start", String.class)
          .invoke(null, arguments == null ? "" : arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof IllegalArgumentException badOption) {
        // An exception out of premain would abort the JVM with a native stack trace.
        System.err.println(badOption.getMessage());
        System.exit(BAD_OPTION);
      }
      giveUp(e.getCause());
    } catch (ReflectiveOperationException | LinkageError e) {
      giveUp(e);
    }
  }

  private static void giveUp(@Nullable Throwable cause) {
    System.err.println("offloadprof: could not start, and the application goes on: " + cause);
  }

  /** The part that runs in the agent's class loader. */
  public static final class Isolated {
    private Isolated() {}

    public static void start(String arguments) {
      OffloadProfiler.register(ProfilerOptions.parse(arguments));
    }
  }
}
