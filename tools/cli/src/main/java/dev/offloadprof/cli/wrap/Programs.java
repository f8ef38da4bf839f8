package dev.offloadprof.cli.wrap;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs programs one after the other, with no shell, and keeps their temporary folder. */
public final class Programs implements AutoCloseable {
  /** How the JVM decodes arguments and file names. */
  public static final Charset NATIVE = Charset.forName(System.getProperty("native.encoding"));

  /** Where the launcher script keeps the user's LC_ALL, after a "=", when it sets its own. */
  private static final String USERS_LOCALE = "OFFLOADPROF_USERS_LC_ALL";

  private static final Map<String, Integer> SIGNALS =
      Map.of("HUP", 1, "INT", 2, "USR1", 10, "TERM", 15);

  private static final int SECONDS_TO_END = 2;

  /** A program's exit code, and what it wrote to its two streams. */
  public record Result(int exitCode, String text) {
    public boolean succeeded() {
      return exitCode == 0;
    }
  }

  /** Thrown in place of a result once this process has had a signal. */
  public static final class Stopped extends InterruptedIOException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    private Stopped(int signal) {
      this.exitCode = 128 + signal;
    }

    public int exitCode() {
      return exitCode;
    }
  }

  private final List<ProcessHandle> signalled = new ArrayList<>();
  private @Nullable Path folder;
  private int signal;

  /** Made at the first call, and removed by {@link #close}. */
  public Path folder() throws IOException {
    if (folder == null) {
      String chosen = System.getenv().getOrDefault("TMPDIR", "");
      Path parent = Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
      try {
        folder = Files.createTempDirectory(parent.toAbsolutePath(), "offloadprof");
      } catch (IOException e) {
        throw new IOException(parent + ": cannot hold a temporary folder; set TMPDIR to another", e);
      }
    }
    return folder;
  }

  /** Runs it on this process's own streams, and returns its exit code. */
  public int run(List<String> command) throws IOException {
    return run(command, Map.of());
  }

  public int run(List<String> command, Map<String, String> variables) throws IOException {
    return finish(start(new ProcessBuilder(command).inheritIO(), variables));
  }

  /** Runs it with no input, and shows nothing. */
  public Result capture(List<String> command) throws IOException {
    return capture(command, Map.of());
  }

  public Result capture(List<String> command, Map<String, String> variables) throws IOException {
    ProcessBuilder program = new ProcessBuilder(command).redirectErrorStream(true);
    Process process = start(program.redirectInput(new File("/dev/null")), variables);
    String text = new String(process.getInputStream().readAllBytes(), NATIVE);
    return new Result(finish(process), text);
  }

  private synchronized Process start(ProcessBuilder program, Map<String, String> variables)
      throws IOException {
    checkRunning();
    Map<String, String> environment = program.environment();
    String locale = environment.remove(USERS_LOCALE);
    if (locale != null) {
      environment.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale.substring(1));
    }
    environment.putAll(variables);
    try {
      return program.start();
    } catch (IOException e) {
      throw new IOException(
          program.command().get(0)
              + ": cannot be run; check that it is a program, and is on the PATH or named in full",
          e);
    }
  }

  private int finish(Process process) throws IOException {
    try {
      int exitCode = process.waitFor();
      checkRunning();
      return exitCode;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  /** Throws if this process has had a signal. */
  public synchronized void checkRunning() throws Stopped {
    if (signal != 0) {
      throw new Stopped(signal);
    }
  }

  /**
   * Passes a signal, such as TERM, to the running program, and starts no other. A compiler's driver
   * would leave its own programs running, so they get it too.
   */
  public synchronized void stop(String name) {
    signal = SIGNALS.getOrDefault(name, 0);
    List<ProcessHandle> running = ProcessHandle.current().descendants().toList();
    signalled.addAll(running);
    List<String> kill = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\"", name));
    running.forEach(process -> kill.add(Long.toString(process.pid())));
    try {
      new ProcessBuilder(kill).start().onExit().join();
    } catch (IOException e) {
      running.forEach(ProcessHandle::destroy);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS_TO_END);
    for (ProcessHandle process : signalled) {
      try {
        process.onExit().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException | TimeoutException | InterruptedException stillRunning) {
        process.destroyForcibly();
      }
    }
    if (folder != null) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
