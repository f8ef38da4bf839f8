package dev.offloadprof.cli;

import dev.offloadprof.nativelib.NativeLibrary;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Has a program that is not Java start a JVM for the profiler. host_jvm.c is the other half. */
final class HostedJvm implements Closeable {
  private final Path folder;

  /** {@code parent} must allow execution. */
  HostedJvm(Path parent) throws IOException {
    folder = Files.createTempDirectory(parent, "offloadprof").toAbsolutePath();
  }

  void addTo(Map<String, String> environment, List<String> jvmOptions) throws IOException {
    if (folder.toString().matches("(?s).*[\\s:].*")) {
      throw new IOException(
          folder.getParent()
              + ": LD_PRELOAD cannot name a path with a space or a colon; choose another folder with -O native-dir=FOLDER");
    }
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home", ""), "lib/server/libjvm.so").toString());
    words.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-MaxFDLimit"));
    words.addAll(jvmOptions);
    if (words.stream().anyMatch(word -> word.contains("\n"))) {
      throw new IOException("with --native, no path or option can hold a line break");
    }
    environment.put("OFFLOADPROF_HOST_JVM", String.join("\n", words));
    environment.merge(
        "LD_PRELOAD",
        NativeLibrary.copyTo(folder).toString(),
        (theirs, ours) -> ours + ":" + theirs);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(folder.resolve(NativeLibrary.NAME));
    Files.delete(folder);
  }
}
