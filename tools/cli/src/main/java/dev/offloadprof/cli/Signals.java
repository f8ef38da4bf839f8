package dev.offloadprof.cli;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Hands this process's signals to a child, and stays alive to report how the child ended. */
final class Signals {
  /** The JVM keeps QUIT and USR2 to itself. */
  private static final List<String> FORWARDED = List.of("HUP", "INT", "TERM", "USR1");

  /** Fields of /proc/self/stat, counted from the one after the command's name. */
  private static final int PROCESS_GROUP = 2;

  private static final int FOREGROUND_GROUP = 5;

  private Signals() {}

  /** By reflection, since javac's warning about sun.misc.Signal cannot be suppressed. */
  static void forwardTo(Process child) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle send =
          MethodHandles.lookup()
              .findStatic(
                  Signals.class,
                  "send",
                  MethodType.methodType(void.class, Process.class, String.class));
      for (String name : FORWARDED) {
        MethodHandle action =
            MethodHandles.dropArguments(
                MethodHandles.insertArguments(send, 0, child, name), 0, signal);
        signal
            .getMethod("handle", signal, handler)
            .invoke(
                null,
                signal.getConstructor(String.class).newInstance(name),
                MethodHandleProxies.asInterfaceInstance(handler, action));
      }
    } catch (ReflectiveOperationException withoutSignalApi) {
      Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
    }
  }

  static void send(Process child, String name) {
    // A terminal sends Ctrl-C to the child as well, and a second one often means "quit at once".
    if (!child.isAlive() || (name.equals("INT") && isInForeground())) {
      return;
    }
    try {
      new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + child.pid()).start();
    } catch (IOException e) {
      child.destroy();
    }
  }

  private static boolean isInForeground() {
    try {
      String status = Files.readString(Path.of("/proc/self/stat"));
      String[] fields = status.substring(status.lastIndexOf(')') + 2).split(" ", -1);
      return fields[PROCESS_GROUP].equals(fields[FOREGROUND_GROUP]);
    } catch (IOException e) {
      return false;
    }
  }
}
