package dev.offloadprof.mock;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.FinalIr;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.mock.internal.HostProgram;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Compiles a HIP kernel's LLVM IR for the CPU, so that the mock can run it. The copy goes into the
 * mock's folder, where the mock finds it by the code object's content, however that is later
 * bundled, compressed or stripped.
 */
public final class HostCopy {
  private HostCopy() {}

  /** Compiles an image with {@code $OFFLOADPROF_CLANG}, and its host copy. Returns the image. */
  public static Path compile(MockRuntimes mock, CompileRequest request, Path image)
      throws IOException {
    return compile(mock, KernelCompiler.find(), request, image);
  }

  /** Compiles an image and its host copy. Returns the image. */
  public static Path compile(
      MockRuntimes mock, KernelCompiler compiler, CompileRequest request, Path image)
      throws IOException {
    compiler.onFinalIr(ir -> build(mock, ir)).compile(request, image);
    return image;
  }

  /** Makes the host copy of a code object that {@link KernelCompiler#onFinalIr} has shown. */
  public static void build(MockRuntimes mock, FinalIr ir) throws IOException {
    String text = Files.readString(ir.text(), ISO_8859_1);
    // A bundle may hold code for other GPUs too.
    Predicate<String> isItsTarget =
        target ->
            target.isEmpty()
                || text.contains("\"target-cpu\"=\"" + target.replaceFirst(":.*", "") + "\"");
    install(mock, ir.clang().toString(), List.of(text), keys(mock, ir.codeObject(), isItsTarget));
  }

  /**
   * Makes the host copy for an image that was built in another way. CUDA code needs none, and gets
   * none.
   *
   * @param image a code object or bundle, or a host library or program that embeds them. The copy
   *     serves each code object in it.
   * @param units the text of the device IR of each translation unit, for one architecture, compiled
   *     with the image's flags and {@code -S -emit-llvm}
   */
  public static void build(MockRuntimes mock, Path image, List<String> units) throws IOException {
    if (units.stream().anyMatch(unit -> unit.contains("target triple = \"nvptx"))) {
      return;
    }
    String clang = System.getenv().getOrDefault("OFFLOADPROF_CLANG", "clang");
    install(mock, clang, units, keys(mock, image, target -> !target.startsWith("sm_")));
  }

  /** The names of the host copies that the image's code for these targets needs. */
  private static List<String> keys(MockRuntimes mock, Path image, Predicate<String> isWanted)
      throws IOException {
    List<String> lines =
        run(List.of(mock.codeKeys().toString(), image.toString())).lines().toList();
    if (lines.isEmpty()) {
      throw new IOException(image + " holds no amdgcn code object.");
    }
    return lines.stream()
        .map(line -> line.split(" ", -1))
        .filter(keyAndTarget -> isWanted.test(keyAndTarget[1]))
        .map(keyAndTarget -> keyAndTarget[0])
        .toList();
  }

  private static void install(
      MockRuntimes mock, String clang, List<String> units, List<String> keys) throws IOException {
    if (keys.isEmpty()) {
      return;
    }
    byte[] library = link(mock, clang, HostProgram.translate(units));
    for (String key : keys) {
      MockRuntimes.install(library, mock.hostCopies().resolve(key + ".so"));
    }
  }

  private static byte[] link(MockRuntimes mock, String clang, List<String> modules)
      throws IOException {
    Path scratch = Files.createTempDirectory("host-copy");
    try {
      Path library = scratch.resolve("copy.so");
      List<String> command = new ArrayList<>();
      command.add(clang);
      // Without optimisation, as the IR's attributes describe the accesses before translation.
      command.addAll(List.of("-O0", "-w", "-shared", "-fPIC", "-o", library.toString()));
      for (int i = 0; i < modules.size(); i++) {
        command.add(
            Files.writeString(scratch.resolve(i + ".ll"), modules.get(i), ISO_8859_1).toString());
      }
      // Units that were linked into separate code objects may define the same function.
      command.add("-Wl,-Bsymbolic,--allow-multiple-definition");
      command.addAll(List.of(mock.core().toString(), "-lm"));
      run(command);
      return Files.readAllBytes(library);
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static String run(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    try {
      if (process.waitFor() != 0) {
        throw new IOException("No host copy: " + String.join(" ", command) + " failed:\n" + output);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while making a host copy.");
    }
    return output;
  }
}
