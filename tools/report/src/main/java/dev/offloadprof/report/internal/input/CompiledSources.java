package dev.offloadprof.report.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.model.Scope;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The texts that the code was compiled from, as far as this machine has them. They decide what
 * counts, and are never shown, so it does not matter where they lie.
 */
public final class CompiledSources {
  private final Map<String, String> reportedPaths;
  private final Run run;
  private final Consumer<String> warnings;
  private final Map<String, Scope> scopes = new HashMap<>();

  CompiledSources(Map<String, String> reportedPaths, Run run, Consumer<String> warnings) {
    this.reportedPaths = reportedPaths;
    this.run = run;
    this.warnings = warnings;
  }

  /** What the markers in a file leave to count. */
  public Scope scopeOf(String compiledPath) {
    return scopes.computeIfAbsent(
        reportedPaths.getOrDefault(compiledPath, compiledPath),
        path -> Exclusions.in(path, new String(read(path), ISO_8859_1), warnings));
  }

  /** Empty if the file is missing or has changed. */
  private byte[] read(String path) {
    byte[] embedded = run.texts.get(path);
    File file = new File(path); // Unlike a Path, it takes any text.
    if (embedded != null) {
      return embedded;
    } else if (run.edited.contains(path)
        || !file.isFile()
        || file.length() > SourceChecksums.MAX_SOURCE_BYTES) {
      return new byte[0];
    }
    try (InputStream in = new FileInputStream(file)) {
      return in.readNBytes((int) file.length());
    } catch (IOException unreadable) {
      return new byte[0];
    }
  }
}
