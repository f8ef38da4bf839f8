package dev.offloadprof.testing;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** NVIDIA's compilers, which need no GPU. {@code ./dev test} installs them. */
public final class CudaToolkit {
  private static final Pattern REGISTERS =
      Pattern.compile("(?s)Compiling entry function '([^']+)'.*?Used (\\d+) registers");

  private CudaToolkit() {}

  public static Path home() {
    return Toolchain.fromEnvironment("OFFLOADPROF_CUDA");
  }

  /** A command such as nvcc or ptxas, which finds the others on its PATH. */
  public static Command tool(String name, Object... arguments) {
    Path bin = home().resolve("bin");
    return Command.of(bin.resolve(name))
        .with(arguments)
        .env("PATH", bin + ":" + System.getenv("PATH"));
  }

  /** Compiles a source to PTX, and returns {@code output}. */
  public static Path ptx(Path source, Path output, Object... flags) {
    tool("nvcc", "-ptx", "-Wno-deprecated-gpu-targets", source, "-o", output).with(flags).succeed();
    return output;
  }

  /** Assembles PTX, and returns the registers of each kernel. Fails if ptxas does. */
  public static Map<String, Integer> assemble(Path ptx, String architecture) {
    String log =
        tool("ptxas", "-v", "-arch=" + architecture, ptx, "-o", "/dev/null").succeed().err();
    return REGISTERS
        .matcher(log)
        .results()
        .collect(toMap(use -> use.group(1), use -> Integer.valueOf(use.group(2))));
  }

  /** A library by its soname, such as {@code libnvrtc.so.13} for {@code libnvrtc}. */
  public static Path library(String name) {
    Path folder = home().resolve(Files.isDirectory(home().resolve("lib64")) ? "lib64" : "lib");
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> String.valueOf(file.getFileName()).matches(name + "\\.so\\.\\d+"))
          .findFirst()
          .orElseThrow(() -> new IllegalStateException(folder + " has no " + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
