package dev.offloadprof.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The wall time and the peak resident memory of a process that prints little. */
record ProcessCost(double seconds, double peakMebibytes) {
  /** Linux shows the peak only while the process lives. */
  private static final Duration POLL = Duration.ofMillis(10);

  interface Starter {
    Process start() throws IOException;
  }

  static ProcessCost of(Command command) throws IOException, InterruptedException {
    return of(command::start);
  }

  static ProcessCost of(Starter command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process = command.start();
    long peak = 0;
    while (!process.waitFor(POLL)) {
      peak = Math.max(peak, peakKibibytes(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new IOException(
          "exit code "
              + process.exitValue()
              + ": "
              + new String(process.getErrorStream().readAllBytes(), UTF_8));
    }
    return new ProcessCost(seconds, peak / 1024.0);
  }

  static ProcessCost median(List<ProcessCost> runs) {
    return new ProcessCost(
        Table.median(runs.stream().mapToDouble(ProcessCost::seconds).toArray()),
        Table.median(runs.stream().mapToDouble(ProcessCost::peakMebibytes).toArray()));
  }

  private static long peakKibibytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException _) {
      return 0; // It has just ended.
    }
  }
}
