package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One installed clang, and the running of it and its tools. */
record Clang(
    Path executable,
    int major,
    Consumer<String> diagnostics,
    Consumer<List<String>> commands,
    Starter starter) {
  private static final int OLDEST = 22;
  private static final Pattern VERSION = Pattern.compile("clang version (\\d{1,4})");
  private static final String REMEDY =
      "Install clang 23, and name it with --clang or $OFFLOADPROF_CLANG or put it on the PATH.";

  interface Starter {
    Process start(ProcessBuilder program) throws IOException;
  }

  private record Result(int exitCode, String output) {}

  static Clang find() throws IOException {
    String named = System.getenv("OFFLOADPROF_CLANG");
    if (named != null && !named.isEmpty()) {
      return at(Path.of(named));
    }
    return at(
        onPath("clang-23", "clang", "amdclang", "clang-22")
            .orElseThrow(() -> new CompileException("There is no clang on the PATH. " + REMEDY)));
  }

  static Clang at(Path executable) throws IOException {
    Result result;
    try {
      result = execute(List.of(executable.toString(), "--version"), ProcessBuilder::start);
    } catch (CompileException e) {
      throw new CompileException(e.getMessage() + " " + REMEDY, e);
    }
    Matcher version = VERSION.matcher(result.output());
    if (!version.find()) {
      throw new CompileException(executable + " is not clang. " + REMEDY);
    }
    int major = Integer.parseInt(version.group(1));
    if (major < OLDEST) {
      throw new CompileException(executable + " is clang " + major + ", too old. " + REMEDY);
    }
    return new Clang(executable, major, message -> {}, command -> {}, ProcessBuilder::start);
  }

  Clang onDiagnostics(Consumer<String> listener) {
    return new Clang(executable, major, listener, commands, starter);
  }

  Clang onCommand(Consumer<List<String>> listener) {
    return new Clang(executable, major, diagnostics, listener, starter);
  }

  Clang in(WorkFolder work) {
    return new Clang(executable, major, diagnostics, commands, work::start);
  }

  /** Whether instrumented code calls a device runtime; clang 22 updates counters inline. */
  boolean callsDeviceRuntime() {
    return major > OLDEST;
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
    Path named = Path.of(output("-print-prog-name=" + tool).strip());
    Optional<Path> found =
        named.isAbsolute() ? Optional.of(named) : onPath(tool + "-" + major, tool + "-" + OLDEST);
    if (found.isEmpty()) {
      throw new CompileException(
          "%s is neither beside %s nor on the PATH. Install it (LLVM 22 or newer)."
              .formatted(tool, executable));
    }
    runProgram(found.get(), task, arguments);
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

  private void runProgram(Path program, String task, Object... arguments) throws IOException {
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
    for (Object argument : arguments) {
      if (argument instanceof List<?> several) {
        several.forEach(word -> words.add(String.valueOf(word)));
      } else {
        words.add(argument.toString());
      }
    }
    return words;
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

  private static Optional<Path> onPath(String... names) {
    List<String> folders =
        List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1));
    return Stream.of(names)
        .flatMap(name -> folders.stream().filter(f -> !f.isEmpty()).map(f -> Path.of(f, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
