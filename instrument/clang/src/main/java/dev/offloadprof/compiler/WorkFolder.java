package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The temporary folder of one compilation, with its programs. Neither outlives the JVM. */
final class WorkFolder implements AutoCloseable {
  private final Path path;
  private final Thread onShutdown = new Thread(this::abandon, "offloadprof-compile-exit");
  private final List<Process> started = new ArrayList<>();
  private boolean isGone;

  WorkFolder() throws IOException {
    path = Files.createTempDirectory("offloadprof");
    try {
      Runtime.getRuntime().addShutdownHook(onShutdown);
    } catch (IllegalStateException alreadyExiting) {
      // Then this runs in a hook, which the JVM waits for.
    }
  }

  Path path() {
    return path;
  }

  synchronized Process start(ProcessBuilder program) throws IOException {
    if (isGone) {
      throw new IOException("the JVM is exiting");
    }
    // The program's own temporary files go with the folder too.
    program.environment().put("TMPDIR", path.toString());
    Process process = program.start();
    started.add(process);
    return process;
  }

  private void abandon() {
    try {
      remove();
    } catch (IOException e) {
      System.err.println("Cannot remove " + path + ": " + e);
    }
  }

  private synchronized void remove() throws IOException {
    if (isGone) {
      return;
    }
    isGone = true;
    for (Process process : started) {
      if (process.isAlive()) {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
    }
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  @Override
  public void close() throws IOException {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onShutdown);
    } catch (IllegalStateException alreadyExiting) {
      // The hook has nothing left to do.
    }
  }
}
