package dev.offloadprof.internal.output;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells {@code offloadprof run} what became of this process's counts. Thread-safe. */
public final class RunStatus {
  private final AtomicBoolean hasUnsavedCode = new AtomicBoolean();
  private final Optional<Path> file;
  private final Log log;

  public RunStatus(Settings settings, Log log) {
    this.file = settings.path(Setting.STATUS_FILE);
    this.log = log;
  }

  public void loadedCode() {
    if (!hasUnsavedCode.getAndSet(true)) {
      add("unsaved " + ProcessHandle.current().pid());
    }
  }

  public void dumped() {
    if (hasUnsavedCode.getAndSet(false)) {
      add("saved " + ProcessHandle.current().pid());
    }
  }

  /** For counts that will reach no file. The problem has been logged. */
  public void lost(String problem) {
    log.makeSureItIsSeen(problem);
    add("lost " + problem.replace('\n', ' '));
  }

  void wroteNote(Path note) {
    add("note " + note);
  }

  /** CUDA code without counters was loaded while {@code instrument} is off. */
  public void sawPlainCode() {
    add("plain ");
  }

  private void add(String line) {
    try {
      if (file.isPresent()) {
        Files.writeString(file.get(), line + "\n", CREATE, APPEND);
      }
    } catch (IOException e) {
      log.warn("Cannot write the status file: " + FileErrors.describe(e) + ".");
    }
  }
}
