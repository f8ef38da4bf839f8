package dev.offloadprof.internal.output;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Places for source code that exists only in the application's memory, and that a report shows. */
public final class SourceFolders {
  private final Settings settings;
  private final Log log;

  /** A folder that may not exist yet. Closing it deletes it if it is a temporary one. */
  public record Folder(Path path, boolean isTemporary) implements Closeable {
    @Override
    public void close() throws IOException {
      if (isTemporary) {
        try (Stream<Path> tree = Files.walk(path)) {
          for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(file);
          }
        }
      }
    }
  }

  public SourceFolders(Settings settings, Log log) {
    this.settings = settings;
    this.log = log;
  }

  /** Beside the profiles, if any are written. */
  public Folder open(long fingerprint) throws IOException {
    if (!settings.is(Setting.OUTPUT, "file")) {
      return temporary();
    }
    Path profiles = new ProfileNaming(settings, log).noteFor(fingerprint);
    return new Folder(
        profiles.resolveSibling("hiprtc-" + HexFormat.of().toHexDigits(fingerprint)).normalize(),
        false);
  }

  public static Folder temporary() throws IOException {
    return new Folder(Files.createTempDirectory("offloadprof").toAbsolutePath(), true);
  }
}
