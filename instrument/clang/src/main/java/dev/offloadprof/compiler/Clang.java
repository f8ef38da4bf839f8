package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One installed clang, and the running of it and its tools.
 *
 * @param identity differs for any other compiler, and for this one once it is replaced
 */
record Clang(
    Path executable,
    String identity,
    Consumer<String> diagnostics,
    Consumer<List<String>> commands,
    Starter starter) {
  private static final Pattern VERSION = Pattern.compile("clang version (\\d{1,4})");
  static final String REMEDY =
      "Install ROCm or clang 23, and name its clang with --clang or $OFFLOADPROF_CLANG or put it on"
          + " the PATH.";

  interface Starter {
    Process start(ProcessBuilder program) throws IOException;
  }

  private record Result(int exitCode, String output) {}

  static Clang at(Path executable) throws IOException {
    try {
      return inspect(executable);
    } catch (CompileException e) {
      throw new CompileException(e.getMessage() + " " + REMEDY, e);
    }
  }

  /** Like {@link #at}, with no remedy in a failure's message. */
  static Clang inspect(Path executable) throws IOException {
    String version = outputOf(executable, "--version");
    if (!VERSION.matcher(version).find()) {
      throw new CompileException(executable + " is not clang.");
    }
    Path file =
        executable.getParent() == null
            ? SearchPath.find(executable.toString()).orElse(executable)
            : executable;
    String identity =
        "%s %d %s\n%s"
            .formatted(
                file.toRealPath(), Files.size(file), Files.getLastModifiedTime(file), version);
    return new Clang(executable, identity, message -> {}, command -> {}, ProcessBuilder::start);
  }

  /** What any program prints, whether or not it succeeds. */
  static String outputOf(Path program, Object... arguments) throws IOException {
    return execute(words(program, arguments), ProcessBuilder::start).output();
  }

  Clang onDiagnostics(Consumer<String> listener) {
    return new Clang(executable, identity, listener, commands, starter);
  }

  Clang onCommand(Consumer<List<String>> listener) {
    return new Clang(executable, identity, diagnostics, listener, starter);
  }

  Clang in(WorkFolder work) {
    return new Clang(executable, identity, diagnostics, commands, work::start);
  }

  void warn(String message) {
    diagnostics.accept("warning: " + message + "\n");
  }

  /** Runs clang. An argument that is a list is spread; {@code task} completes "could not". */
  void run(String task, Object... arguments) throws IOException {
    runProgram(executable, task, arguments);
  }

  /** Runs one of the LLVM tools that clang itself would run. */
  void runTool(String tool, String task, Object... arguments) throws IOException {
    runProgram(tool(tool), task, arguments);
  }

  Path tool(String tool) throws IOException {
    Path named = Path.of(output("-print-prog-name=" + tool).strip());
    if (named.isAbsolute()) {
      return named;
    }
    // Distributions put the release's number in a tool's name.
    Matcher version = VERSION.matcher(identity);
    return SearchPath.find(version.find() ? tool + "-" + version.group(1) : tool)
        .or(() -> SearchPath.numbered(tool).stream().findFirst())
        .orElseThrow(
            () ->
                new CompileException(
                    "%s is neither beside %s nor on the PATH. Install it."
                        .formatted(tool, executable)));
  }

  /** What clang prints, whether or not it succeeds. */
  String output(Object... arguments) throws IOException {
    return execute(words(executable, arguments), starter).output();
  }

  /** Whether clang runs without an error; its output is dropped. */
  boolean accepts(Object... arguments) throws IOException {
    Result result = execute(words(executable, arguments), starter);
    return result.exitCode() == 0 && !result.output().contains("error: ");
  }

  void runProgram(Path program, String task, Object... arguments) throws IOException {
    List<String> command = words(program, arguments);
    commands.accept(command);
    Result result = execute(command, starter);
    if (result.exitCode() != 0) {
      throw new CompileException(
          program.getFileName() + " could not " + task + ":\n" + result.output().stripTrailing());
    }
    if (!result.output().isEmpty()) {
      diagnostics.accept(result.output());
    }
  }

  private static List<String> words(Path program, Object... arguments) {
    List<String> words = new ArrayList<>(List.of(program.toString()));
    spread(List.of(arguments), words);
    return words;
  }

  private static void spread(List<?> arguments, List<String> words) {
    for (Object argument : arguments) {
      if (argument instanceof List<?> several) {
        spread(several, words);
      } else {
        words.add(String.valueOf(argument));
      }
    }
  }

  private static Result execute(List<String> command, Starter starter) throws IOException {
    Process process;
    try {
      process = starter.start(new ProcessBuilder(command).redirectErrorStream(true));
    } catch (IOException e) {
      throw new CompileException("Cannot run " + command.get(0) + ".", e);
    }
    try {
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Result(process.waitFor(), output);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + command.get(0));
    } finally {
      process.destroy();
    }
  }
}
