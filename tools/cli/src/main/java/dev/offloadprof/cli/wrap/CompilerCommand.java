package dev.offloadprof.cli.wrap;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The command that a build wants to run. */
public record CompilerCommand(String program, List<String> arguments) {
  /** Compilers that are wrapped in the same way. */
  public enum Family {
    NVCC,
    CLANG,
    OTHER
  }

  /** They would answer with code that does not count, or keep ours for builds that must not. */
  private static final Set<String> CACHES = Set.of("ccache", "sccache");

  public static CompilerCommand of(List<String> words) throws IOException {
    for (String word : words) {
      // The JVM has put this in place of bytes that it could not decode, and they are lost.
      if (word.indexOf('\uFFFD') >= 0) {
        throw new IOException(
            word + ": is not text in this locale; set LC_ALL to one that spells it, as C.UTF-8");
      }
    }
    int first = words.size() > 1 && CACHES.contains(nameOf(words.get(0))) ? 1 : 0;
    return new CompilerCommand(
        words.get(first), List.copyOf(words.subList(first + 1, words.size())));
  }

  /** The same command, with its program named in full if that is on the PATH. */
  public CompilerCommand resolved() {
    if (!program.contains("/")) {
      for (String folder : System.getenv().getOrDefault("PATH", "").split(":", -1)) {
        File file = new File(folder.isEmpty() ? "." : folder, program);
        if (file.isFile() && file.canExecute()) {
          return new CompilerCommand(file.getPath(), arguments);
        }
      }
    }
    return this;
  }

  /** The whole command, with these arguments before its own. */
  public List<String> words(String... first) {
    return words(List.of(first));
  }

  public List<String> words(List<String> first) {
    List<String> words = new ArrayList<>(List.of(program));
    words.addAll(first);
    words.addAll(arguments);
    return words;
  }

  /** Whether it has one of these options, other than as what it hands on to another tool. */
  public boolean has(String... options) {
    String previous = "";
    for (String argument : arguments) {
      if (List.of(options).contains(argument) && !previous.matches("-X[\\w-]+|--\\w+-options")) {
        return true;
      }
      previous = argument;
    }
    return false;
  }

  /** Asks the compiler unless its name tells. hipcc, for one, may stand for either. */
  public Family family(Programs programs) throws IOException {
    String name = programName();
    if (name.equals("nvcc")) {
      return Family.NVCC;
    } else if (name.matches("(amd)?clang(\\+\\+)?(-\\d+)?")) {
      return Family.CLANG;
    }
    String version = programs.capture(List.of(program, "--version")).text();
    if (version.contains("Cuda compiler driver")) {
      return Family.NVCC;
    }
    return version.contains("clang version") ? Family.CLANG : Family.OTHER;
  }

  public String programName() {
    return nameOf(program);
  }

  private static String nameOf(String program) {
    return program.substring(program.lastIndexOf('/') + 1);
  }
}
