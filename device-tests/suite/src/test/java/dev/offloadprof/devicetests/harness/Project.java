package dev.offloadprof.devicetests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A user's folder, in which a test writes sources, builds them, runs them and asks for reports. */
public record Project(Path folder) {
  public Path path(String name) {
    return folder.resolve(name);
  }

  public Path write(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), text);
  }

  /** A coverage build. The words are sources, or flags if they start with a dash. */
  public String build(String image, String architectures, String... words) throws IOException {
    List<Path> sources =
        Arrays.stream(words).filter(word -> !word.startsWith("-")).map(this::path).toList();
    CompileRequest request =
        CompileRequest.of(sources, Mode.COVERAGE, architectures.split(","))
            .withClangFlags(
                Arrays.stream(words).filter(word -> word.startsWith("-")).toArray(String[]::new));
    return HostCopy.compile(TestGpu.mock(), Kernels.withoutSdk(request), path(image)).toString();
  }

  /** Launches 256 threads of a kernel on the mock for each n, with the profiles in {@code p}. */
  public void run(String image, String architecture, String kernel, int... ns) {
    App.in(folder)
        .onMockOf(architecture)
        .option("file", "p/%m.profraw")
        .run(
            s -> {
              Session.Loaded module = s.load(image);
              Arrays.stream(ns).forEach(n -> module.run(kernel, n));
            });
  }

  public Command.Result offloadprof(Object... arguments) {
    return Command.of(Toolchain.java(), "-XX:TieredStopAtLevel=1", "-jar", App.JAR)
        .with(arguments)
        .in(folder)
        .run();
  }

  /** The count of each line by "file:line", with the files' paths from this folder. */
  public Map<String, Long> lines(Object... inputs) {
    Command.Result report = offloadprof("report", "--format=lcov", List.of(inputs));
    if (report.exitCode() != 0) {
      throw new AssertionError(report.err());
    }
    Map<String, Long> lines = new LinkedHashMap<>();
    String file = "";
    for (String record : report.out().lines().toList()) {
      if (record.startsWith("SF:")) {
        file = record.substring(3).replace(folder + "/", "");
      } else if (record.startsWith("DA:")) {
        String[] fields = record.substring(3).split(",", -1);
        lines.put(file + ":" + fields[0], Long.valueOf(fields[1]));
      }
    }
    return lines;
  }

  /** All the pages of an HTML report, end to end. */
  public String pages(String report) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : Outcome.leftIn(path(report)).files()) {
      text.append(new String(Files.readAllBytes(file), UTF_8));
    }
    return text.toString();
  }
}
