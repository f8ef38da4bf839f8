package dev.offloadprof.devicetests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the tests compile, each once. For a GPU machine that has no compilers, {@code
 * -Dtest.pack=FOLDER} builds all of it and runs nothing, and {@code -Dtest.packed=FOLDER} uses it.
 */
public final class Builds {
  private static final String PACK = System.getProperty("test.pack", "");
  private static final String PACKED = System.getProperty("test.packed", "");
  private static final Map<String, CompletableFuture<String>> BUILT = new ConcurrentHashMap<>();

  /** Writes a file, and perhaps others beside it. */
  public interface Recipe {
    void build(Path output) throws IOException;
  }

  private Builds() {}

  public static boolean isPacking() {
    return !PACK.isEmpty();
  }

  public static boolean isPacked() {
    return !PACKED.isEmpty();
  }

  /**
   * Returns the file's path as a string, for programs to capture.
   *
   * @param key its text tells this build from all others
   */
  public static String of(String fileName, Object key, Recipe recipe) {
    Path folder = isPacking() || isPacked() ? Path.of(PACK + PACKED) : TestGpu.folder();
    // The machine that packs and the one that runs have these folders in different places.
    String portable =
        (fileName + key)
            .replaceAll("--cuda-path=[^,\\]]*", "--cuda-path")
            .replace(folder.toString(), "")
            .replace(Toolchain.inProject("").toString(), "");
    CompletableFuture<String> mine = new CompletableFuture<>();
    CompletableFuture<String> earlier = BUILT.putIfAbsent(portable, mine);
    if (earlier != null) {
      return earlier.join();
    }
    Path output =
        folder
            .resolve(UUID.nameUUIDFromBytes(portable.getBytes(UTF_8)).toString())
            .resolve(fileName);
    return mine.completeAsync(() -> build(output, portable, recipe), Runnable::run).join();
  }

  private static String build(Path output, String description, Recipe recipe) {
    try {
      if (!isPacked()) {
        Files.createDirectories(output.getParent());
        recipe.build(output);
      } else if (!Files.exists(output)) {
        throw new AssertionError(
            "Not packed: " + description + ". Build it before the test runs anything.");
      }
      return output.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
