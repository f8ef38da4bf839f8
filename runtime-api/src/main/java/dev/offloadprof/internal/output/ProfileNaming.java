package dev.offloadprof.internal.output;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.settings.FilePattern;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;

/** Chooses the path of each code object's profile. */
final class ProfileNaming {
  private static final String DEFAULT_PATTERN = "default_%m.profraw";

  private final Settings settings;
  private final Log log;

  ProfileNaming(Settings settings, Log log) {
    this.settings = settings;
    this.log = log;
  }

  FilePattern patternFor(ProfiledCode code) {
    return patternOr(code.instrumentation().compiledFileName().orElse(DEFAULT_PATTERN));
  }

  /** Where the profiles of rewritten PTX go. */
  Path folder() {
    return expand(patternOr(DEFAULT_PATTERN), 0, "0").toAbsolutePath().resolveSibling("");
  }

  private FilePattern patternOr(String fallback) {
    String text = settings.text(Setting.FILE).isEmpty() ? fallback : settings.text(Setting.FILE);
    Optional<FilePattern> pattern = FilePattern.parse(text);
    if (pattern.isEmpty()) {
      log.warn(
          "'%s' is not a valid name for a profile, so %s is used. Check its %% specifiers."
              .formatted(text, DEFAULT_PATTERN));
    }
    return pattern.or(() -> FilePattern.parse(DEFAULT_PATTERN)).orElseThrow();
  }

  /** {@code number} counts the process's distinct code objects from 0. */
  Path pathFor(ProfiledCode code, FilePattern pattern, int number) {
    CodeObject object = code.object();
    String buildId =
        object.buildId().length == 0 ? code.id() : HexFormat.of().formatHex(object.buildId());
    Path expanded = expand(pattern, code.fingerprint(), buildId);
    String name = String.valueOf(expanded.getFileName());
    int n = pattern.merges() ? 0 : number;
    if (settings.is(Setting.NAMING, "arch")) {
      name = processor(object) + "." + n + "." + name;
    } else {
      int dot = name.lastIndexOf('.');
      String stem = dot > 0 ? name.substring(0, dot) : name;
      String extension = dot > 0 ? name.substring(dot) : ".profraw";
      name = stem + "." + plain(object.triple()) + "." + n + extension;
    }
    return expanded.resolveSibling(name).toAbsolutePath();
  }

  private static Path expand(FilePattern pattern, long signature, String buildId) {
    String tmpDir = System.getenv().getOrDefault("TMPDIR", "");
    return Path.of(
        pattern.expand(
            new FilePattern.Values(
                ProcessHandle.current().pid(),
                pattern.has('h') ? hostName() : "",
                tmpDir.isEmpty() ? System.getProperty("java.io.tmpdir", "/tmp") : tmpDir,
                signature,
                buildId)));
  }

  /** A name that depends on the code object's contents alone. */
  static String nameByContents(ProfiledCode code, String extension) {
    return processor(code.object()) + "-" + code.id() + "." + extension;
  }

  private static String processor(CodeObject object) {
    return plain(object.architecture());
  }

  /** The text comes from an image, which must not choose the folder. */
  private static String plain(String text) {
    return text.replaceAll("[^A-Za-z0-9_-]", "_");
  }

  /** As uname gives it. InetAddress would ask the network. */
  private static String hostName() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException e) {
      return System.getenv().getOrDefault("HOSTNAME", "localhost");
    }
  }
}
