package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The folder in which things outlive this process. Parallel builds share it. */
final class UserCache {
  private static final Map<String, String> ANSWERS = new ConcurrentHashMap<>();

  private UserCache() {}

  interface Question {
    String ask() throws IOException;
  }

  static Path folder() {
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path base =
        cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache);
    return base.resolve("offloadprof").toAbsolutePath();
  }

  /** The answer that was given for this key before, or else a new one. A failure is not kept. */
  static String remember(String key, Question question) throws IOException {
    String answer = ANSWERS.get(key);
    if (answer == null) {
      answer = fromDisk(folder().resolve("probes").resolve(digest(key)), question);
      ANSWERS.put(key, answer);
    }
    return answer;
  }

  private static String fromDisk(Path file, Question question) throws IOException {
    try {
      String[] parts = Files.readString(file).split("\n", 2);
      if (parts.length == 2 && parts[0].equals(digest(parts[1]))) {
        return parts[1];
      }
    } catch (IOException absent) {
      // Asked below.
    }
    String answer = question.ask();
    try {
      write(file, (digest(answer) + "\n" + answer).getBytes(UTF_8));
    } catch (IOException readOnly) {
      // Then each process asks for itself.
    }
    return answer;
  }

  /** Writes a file so that no other process sees a part of it. */
  static void write(Path file, byte[] content) throws IOException {
    Path parent = Files.createDirectories(Objects.requireNonNull(file.getParent()));
    Path partial = Files.write(Files.createTempFile(parent, null, null), content);
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }
}
