package dev.offloadprof.report.internal.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.report.internal.flow.Code;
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
  private final Map<String, Code> texts = new HashMap<>();
  private final Map<String, Scope> scopes = new HashMap<>();

  CompiledSources(Map<String, String> reportedPaths, Run run, Consumer<String> warnings) {
    this.reportedPaths = reportedPaths;
    this.run = run;
    this.warnings = warnings;
  }

  /** What the markers in a file leave to count. */
  public synchronized Scope scopeOf(String compiledPath) {
    return scopes.computeIfAbsent(
        pathOf(compiledPath), path -> Exclusions.in(path, codeOf(compiledPath).text(), warnings));
  }

  public synchronized Code codeOf(String compiledPath) {
    return texts.computeIfAbsent(
        pathOf(compiledPath), path -> new Code(new String(read(path), ISO_8859_1)));
  }

  private String pathOf(String compiledPath) {
    return reportedPaths.getOrDefault(compiledPath, compiledPath);
  }

  /** Whether a file of the report came within a code object. */
  public boolean isEmbedded(String path) {
    return run.texts.containsKey(path);
  }

  /** Takes a path of this machine or of the report. Empty if it is missing or has changed. */
  public byte[] read(String path) {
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
