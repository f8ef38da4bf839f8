package dev.offloadprof.internal.output;

import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.format.internal.shared.UncountedNote;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Tells the user and the report of code that runs without counters. For one thread. */
public final class UncountedOutput {
  /** A library that ships only machine code may load hundreds of modules. */
  private static final int MOST_WARNINGS = 20;

  private final Set<Long> reported = new HashSet<>();
  private final Settings settings;
  private final RunStatus status;
  private final Log log;

  public UncountedOutput(Settings settings, RunStatus status, Log log) {
    this.status = status;
    this.settings = settings;
    this.log = log;
  }

  /** Does nothing if the image with this fingerprint has been reported. */
  public void add(long fingerprint, UncountedNote note) {
    if (!reported.add(fingerprint)) {
      return;
    }
    if (reported.size() <= MOST_WARNINGS) {
      log.warn(note + " It is loaded as it came.");
    } else if (reported.size() == MOST_WARNINGS + 1) {
      log.warn("More modules are not counted. The report lists them all.");
    }
    if (settings.is(Setting.OUTPUT, "file")) {
      Path file = new ProfileNaming(settings, log).noteFor(fingerprint);
      try {
        Files.createDirectories(file.resolveSibling(""));
        note.write(file);
        status.wroteNote(file);
      } catch (IOException e) {
        log.warn(
            "Cannot tell the report of code that is not counted: " + FileErrors.describe(e) + ".");
      }
    }
  }
}
