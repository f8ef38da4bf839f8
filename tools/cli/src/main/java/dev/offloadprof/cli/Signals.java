package dev.offloadprof.cli;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Hands this process's signals to a child, and stays alive to report how the child ended. */
final class Signals {
  /** The JVM keeps QUIT and USR2 to itself. */
  private static final List<String> FORWARDED = List.of("HUP", "INT", "TERM", "USR1");

  /** Fields of /proc/self/stat, counted from the one after the command's name. */
  private static final int PROCESS_GROUP = 2;

  private static final int FOREGROUND_GROUP = 5;

  private Signals() {}

  static void forwardTo(Process child) {
    handle(name -> send(child, name), child::destroy);
  }

  /** By reflection, since javac's warning about sun.misc.Signal cannot be suppressed. */
  static void handle(Consumer<String> byName, Runnable elseAtExit) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      for (String name : FORWARDED) {
        InvocationHandler action =
            (self, method, arguments) -> {
              byName.accept(name);
              return null;
            };
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {handler}, action);
        Object named = signal.getConstructor(String.class).newInstance(name);
        signal.getMethod("handle", signal, handler).invoke(null, named, proxy);
      }
    } catch (ReflectiveOperationException withoutSignalApi) {
      Runtime.getRuntime().addShutdownHook(new Thread(elseAtExit));
    }
  }

  private static void send(Process child, String name) {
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
