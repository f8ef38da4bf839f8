package dev.offloadprof.report.internal.source;

import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The texts that one page may show, each read once. For one thread. */
public final class Sources {
  private final Run run;
  private final OptionNames options;
  private final Map<String, SourceText> texts = new HashMap<>();

  public Sources(Run run, OptionNames options) {
    this.run = run;
    this.options = options;
  }

  /** Empty if the file is missing, or must not be shown. */
  public SourceText read(String path) throws IOException {
    SourceText text = texts.get(path);
    if (text == null) {
      text = load(path);
      texts.put(path, text);
    }
    return text;
  }

  /** For a quotation, which a report can do without: also empty if the file cannot be read. */
  public SourceText toQuote(String path) {
    try {
      return read(path);
    } catch (IOException e) {
      return SourceText.MISSING;
    }
  }

  private SourceText load(String path) throws IOException {
    byte[] compiled = run.texts.get(path);
    if (compiled != null) {
      return new SourceText(compiled);
    } else if (!run.shown.contains(path)) {
      return SourceText.MISSING;
    } else if (Files.size(Path.of(path)) > SourceChecksums.MAX_SOURCE_BYTES) {
      throw new Refusal(
          "%s: the source file is beyond the limit of 64 MiB. Leave it out with %s."
              .formatted(path, options.excludes()));
    }
    return new SourceText(Files.readAllBytes(Path.of(path)));
  }
}
