package dev.offloadprof.mock;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * One line of the file that {@code MOCK_GPU_LOG} names.
 *
 * @param device the caller's current device; -1 if it has none, and in HSA
 * @param threadName the operating system's name for the thread, at most 15 bytes
 */
public record MockCall(String function, int device, long threadId, String threadName) {

  /** The calls in the order in which they began; none if the process never called the mock. */
  public static List<MockCall> readLog(Path log) throws IOException {
    return Files.exists(log)
        ? Files.readAllLines(log).stream().map(MockCall::parse).toList()
        : List.of();
  }

  private static MockCall parse(String line) {
    String[] fields = line.split("\t", 4);
    return new MockCall(
        fields[0], Integer.parseInt(fields[1]), Long.parseLong(fields[2]), fields[3]);
  }
}
