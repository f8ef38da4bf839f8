package dev.offloadprof.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.TimeUnit;

/** A child process for tests. */
public final class Command {
  /** Only ends a test that hangs; it is no speed goal. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());

  private Command() {}

  /** Each word is turned into a string; an {@link Iterable} other than a path is spread. */
  public static Command of(Object... words) {
    return new Command().with(words);
  }

  public Command with(Object... words) {
    for (Object word : words) {
      if (word instanceof Iterable<?> several && !(word instanceof Path)) {
        several.forEach(this::with);
      } else {
        builder.command().add(word.toString());
      }
    }
    return this;
  }

  public Command in(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  public Command env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  /** Starts the process with its standard streams piped to the caller. */
  public Process start() throws IOException {
    return builder.start();
  }

  /** Runs to the end, whatever the exit code. */
  public Result run() {
    try {
      Path out = Files.createTempFile("command", ".out");
      Path err = Files.createTempFile("command", ".err");
      try {
        Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.getOutputStream().close();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          process.destroyForcibly();
          throw new AssertionError(this + " hangs:\n" + text(out) + text(err));
        }
        return new Result(process.exitValue(), text(out), text(err));
      } finally {
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError(this + " was interrupted", e);
    }
  }

  /** Runs to the end, and fails the test unless the exit code is 0. */
  public Result succeed() {
    Result result = run();
    if (result.exitCode() != 0) {
      throw new AssertionError(
          this + " exited with " + result.exitCode() + ":\n" + result.out() + result.err());
    }
    return result;
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  @Override
  public String toString() {
    return String.join(" ", builder.command());
  }

  /** What a process left behind. */
  public record Result(int exitCode, String out, String err) {}
}
