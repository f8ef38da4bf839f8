package dev.offloadprof.maven;

import dev.offloadprof.ProfilerOptions;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The agent's part of a line of JVM arguments, quoted as Surefire and Failsafe split it. */
final class AgentArguments {
  private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  private AgentArguments() {}

  /** Puts the agent in front of {@code line}, in place of one that an earlier call put there. */
  static String add(String line, Path jar, ProfilerOptions options) {
    String start = NATIVE_ACCESS + " \"" + escaped("-javaagent:" + jar + "=");
    String others = line.replaceFirst(Pattern.quote(start) + "(\"'\"'\"|[^\"])*+\" ?", "");
    return (start + escaped(options.toString()) + "\" " + others).strip();
  }

  /** Puts an argument in front of {@code line}, unless an earlier call has. */
  static String addOnce(String line, String argument) {
    String quoted = "\"" + escaped(argument) + "\"";
    return line.contains(quoted) ? line : (quoted + " " + line).strip();
  }

  /** There are no backslash escapes: a double quote goes between single ones. */
  private static String escaped(String text) {
    return text.replace("\"", "\"'\"'\"");
  }
}
