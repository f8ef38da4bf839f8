package dev.offloadprof.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** What a command tells its user, on standard error. Results go to standard output. */
final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private final PrintWriter err;

  Terminal(CommandLine command) {
    this(command.getErr());
  }

  Terminal(PrintWriter err) {
    this.err = err;
  }

  void note(String message) {
    err.println(printable(message));
    err.flush();
  }

  void warn(String message) {
    note("warning: " + message);
  }

  void error(String message) {
    note("error: " + message);
  }

  /** A bar for work that may be long. It shows only on a terminal, and only once the work lasts. */
  ProgressBar progress() {
    return new ProgressBar(
        isTerminal() ? err : new PrintWriter(PrintWriter.nullWriter()), System::nanoTime);
  }

  /** Takes the bar off the screen before each warning. */
  Consumer<String> warningsBeside(ProgressBar bar) {
    return warning -> {
      bar.close();
      warn(warning);
    };
  }

  /** Whether a name of an output means standard output. */
  static boolean isStandardOutput(Path path) {
    return path.toString().equals("-") || path.toString().equals("/dev/stdout");
  }

  /** Whether another program reads standard output, which may stop early as {@code head} does. */
  static boolean isOutputPiped() {
    String target = targetOf(1);
    return target.startsWith("pipe:") || target.startsWith("socket:");
  }

  /** Text from an input file must not be able to drive the terminal. */
  static String printable(String text) {
    return CONTROL.matcher(text).replaceAll("?");
  }

  /** {@link System#console} speaks only of standard input and output. */
  static boolean isTerminal() {
    String device = targetOf(2);
    return !"dumb".equals(System.getenv("TERM"))
        && (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"));
  }

  private static String targetOf(int descriptor) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
    } catch (IOException e) {
      return "";
    }
  }
}
