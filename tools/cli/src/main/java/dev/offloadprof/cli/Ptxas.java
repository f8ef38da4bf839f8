package dev.offloadprof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks NVIDIA's assembler, which is on the PATH, what the driver would tell at a load. */
final class Ptxas {
  private static final Pattern KERNEL = Pattern.compile("Compiling entry function '([^']+)'");
  private static final Pattern REGISTERS = Pattern.compile("Used (\\d{1,3}) registers");

  private Ptxas() {}

  /** How many registers each kernel has. Empty, with a warning, if ptxas cannot tell. */
  static Map<String, Integer> registersOf(byte[] ptx, String architecture, Terminal terminal)
      throws IOException, InterruptedException {
    Path file = Files.write(Files.createTempFile("offloadprof", ".ptx"), ptx);
    String problem;
    try {
      Process ptxas =
          new ProcessBuilder(
                  "ptxas", "-v", "-arch=" + architecture, "-o", "/dev/null", file.toString())
              .redirectErrorStream(true)
              .start();
      String log = new String(ptxas.getInputStream().readAllBytes(), UTF_8);
      if (ptxas.waitFor() == 0) {
        return parse(log);
      }
      problem = "it failed (" + log.lines().findFirst().orElse("") + "); name your GPU with --arch";
    } catch (IOException e) {
      problem = "it is not on the PATH";
    } finally {
      Files.delete(file);
    }
    terminal.warn(
        "kernels get so few registers that every launch fits, and some may run slower."
            + " ptxas can tell how many they had, but "
            + problem);
    return Map.of();
  }

  private static Map<String, Integer> parse(String log) {
    Map<String, Integer> registers = new HashMap<>();
    Matcher used = REGISTERS.matcher(log);
    for (Matcher kernel = KERNEL.matcher(log); kernel.find() && used.find(kernel.end()); ) {
      registers.put(kernel.group(1), Integer.valueOf(used.group(1)));
    }
    return registers;
  }
}
