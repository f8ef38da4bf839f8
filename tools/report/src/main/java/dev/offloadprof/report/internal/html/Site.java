package dev.offloadprof.report.internal.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.report.frontend.OptionNames;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.source.SourceText;
import dev.offloadprof.report.internal.source.Sources;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.TemplateException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the pages of one report from the templates, and answers what they all need to know. */
public final class Site {
  public static final String INDEX = "index.html";

  /** The first page of a profile of optimised PTX, if coverage has taken the index. */
  public static final String SECOND_INDEX = "profile.html";

  /** The style sheet has the classes h1 to h9. */
  public static final int HEAT_LEVELS = 9;

  /** A browser lays out only the groups of lines that are in view. */
  public static final int LINES_IN_GROUP = 100;

  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          Site.class.getClassLoader(),
          "dev.offloadprof.report.internal.templates");

  private final OutputFolder output;
  private final Run run;
  private final List<String> caveats;
  private final OptionNames options;
  private final Sources sources;

  private Site(OutputFolder output, Run run, List<String> caveats, OptionNames options) {
    this.output = output;
    this.run = run;
    this.caveats = caveats;
    this.options = options;
    this.sources = new Sources(run, options);
  }

  /** Starts with the style sheet and the script. */
  public static Site create(OutputFolder output, Run run, List<String> caveats, OptionNames options)
      throws IOException {
    for (String asset : List.of("offloadprof.css", "offloadprof.js")) {
      try (InputStream in = Site.class.getResourceAsStream(asset);
          Writer out = output.create(asset)) {
        out.write(new String(Objects.requireNonNull(in, asset).readAllBytes(), UTF_8));
      }
    }
    return new Site(output, run, caveats, options);
  }

  /** For the pages that one thread writes together. They read a source once, and then forget it. */
  public Site part() {
    return new Site(output, run, caveats, options);
  }

  /** The template gets this as its parameter {@code site}, beside the values. */
  public void write(String page, String template, Map<String, ? extends @Nullable Object> values)
      throws IOException {
    Map<String, @Nullable Object> parameters = new HashMap<>(values);
    parameters.put("site", this);
    try (Writer out = output.create(page)) {
      TEMPLATES.render(template + ".jte", parameters, new PageOutput(out));
    } catch (TemplateException e) {
      if (e.getCause() instanceof UncheckedIOException failure) {
        throw failure.getCause();
      }
      throw e;
    }
  }

  public List<String> caveats() {
    return caveats;
  }

  public Run run() {
    return run;
  }

  public boolean showsWaves() {
    return run.uniformityMeasured;
  }

  /** The headings of a table's figures, followed by those of the waves. */
  public List<String> columns(List<String> counts, List<String> metrics) {
    List<String> all = new ArrayList<>(counts);
    all.addAll(metrics);
    all.addAll(showsWaves() ? List.of("Full waves", "Active lanes") : List.of());
    return all;
  }

  public Sources sources() {
    return sources;
  }

  /** To quote from. Empty if the file is missing, or must not be shown. */
  public SourceText source(String path) {
    return sources.toQuote(path);
  }

  /** The devices' names, to stand beside what was measured on them. */
  public String devices() {
    return run.devices.isEmpty() ? "an unnamed device" : String.join(", ", run.devices);
  }

  /** What a reader must know if a file's text does not reach to its last line with a count. */
  public List<String> notesOn(String path, SourceText source, int lastCounted) {
    if (source.equals(SourceText.MISSING)) {
      String reason = run.withheld.getOrDefault(path, "is missing");
      return List.of("The source file " + reason + ", so only its counts are shown.");
    }
    return source.lineCount() < lastCounted
        ? List.of("The file has changed since it was compiled: the counts go on past its end.")
        : List.of();
  }
}
