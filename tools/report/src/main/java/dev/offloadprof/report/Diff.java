package dev.offloadprof.report;

import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.diff.FileChange;
import dev.offloadprof.report.internal.diff.UnifiedDiff;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lines that a unified diff adds or changes, for {@link CoverageReport#onlyChanged}. It must
 * lead to the sources that were built, as that of {@code git diff BASE} does.
 */
public final class Diff {
  private static final int MAX_BYTES = 256 << 20;

  private final String name;
  private final @Nullable Path file;
  private final List<FileChange> changes;
  private final boolean isEmpty;

  private Diff(String name, @Nullable Path file, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new Refusal(name + ": is beyond the limit of 256 MiB. Give the kernels' paths to git.");
    }
    this.name = name;
    this.file = file;
    this.changes = UnifiedDiff.read(name, bytes);
    this.isEmpty = bytes.length == 0;
  }

  public static Diff read(Path file) throws ReportException {
    if (Files.isDirectory(file)) {
      throw new ReportException(file + ": is a folder, and not a diff");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new Diff(file.toString(), file, in);
    } catch (IOException e) {
      throw new ReportException(FileErrors.describe(e), e);
    }
  }

  /** Reads to the end, and leaves the stream open. {@code name} stands for it in messages. */
  public static Diff read(InputStream in, String name) throws ReportException {
    try {
      return new Diff(name, null, in);
    } catch (IOException e) {
      throw new ReportException(FileErrors.describe(e), e);
    }
  }

  String name() {
    return name;
  }

  Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  List<FileChange> changes() {
    return changes;
  }

  /** As the output of a command that failed is. */
  boolean isEmpty() {
    return isEmpty;
  }
}
