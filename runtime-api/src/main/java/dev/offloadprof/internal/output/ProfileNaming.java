package dev.offloadprof.internal.output;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.CodeDetails;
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

  /** A note of uncounted code goes beside the profiles of rewritten PTX. */
  Path noteFor(long fingerprint) {
    return name(patternOr(DEFAULT_PATTERN), 0, "0").note(HexFormat.of().toHexDigits(fingerprint));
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

  ProfileName nameFor(ProfiledCode code, FilePattern pattern) {
    return name(pattern, code.fingerprint(), HexFormat.of().formatHex(code.binaryId()));
  }

  private ProfileName name(FilePattern pattern, long signature, String buildId) {
    return new ProfileName(
        expand(pattern, signature, buildId).toAbsolutePath(), settings.is(Setting.NAMING, "arch"));
  }

  static Path pathFor(ProfileName name, ProfiledCode code, int number) {
    return name.member(number, processor(code.details()), plain(code.details().triple()));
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
    return processor(code.details()) + "-" + code.id() + "." + extension;
  }

  private static String processor(CodeDetails code) {
    return plain(code.architecture());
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
