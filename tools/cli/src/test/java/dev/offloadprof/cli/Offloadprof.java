package dev.offloadprof.cli;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;

/** Runs the command line for a test. */
final class Offloadprof {
  private static final List<String> JAVA_ARGUMENTS =
      List.of(
          "--enable-native-access=ALL-UNNAMED",
          "-cp",
          System.getProperty("java.class.path"),
          Main.class.getName());

  private Offloadprof() {}

  /** In this JVM. */
  static Command.Result run(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    int exitCode = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Command.Result(exitCode, out.toString(), err.toString());
  }

  /** In a JVM of its own, with the heap under which the limits are promised. */
  static Command forked(Object... arguments) {
    return forkedWithHeap("256m", arguments);
  }

  static Command forkedWithHeap(String size, Object... arguments) {
    return Command.of(Toolchain.java(), "-Xmx" + size, JAVA_ARGUMENTS).with(arguments);
  }

  /** In a shell script, as its "$@". */
  static Command inShell(String script, Object... arguments) {
    return Command.of("sh", "-c", script, "sh", Toolchain.java(), JAVA_ARGUMENTS).with(arguments);
  }
}
