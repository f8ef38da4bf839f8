package dev.offloadprof.cli;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs the command line for a test. */
final class Offloadprof {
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
    return Command.of(Toolchain.java(), "-Xmx" + size, "--enable-native-access=ALL-UNNAMED")
        .with("-cp", System.getProperty("java.class.path"), Main.class.getName())
        .with(arguments);
  }
}
