package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.Progress;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.internal.Parallel;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.Hotspot;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.output.TextSink;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** Writes the index and one page for each source file. They need no server and no network. */
public final class HtmlReport {
  private static final int HOTSPOTS = 20;

  private final Coverage coverage;
  private final CommonFolder root;
  private final PageNames pages;
  private final Coverage.Ranking ranking;

  private HtmlReport(Coverage coverage) {
    this.coverage = coverage;
    this.root = CommonFolder.of(coverage.files());
    this.pages = new PageNames(coverage.files());
    Coverage.Ranking all = coverage.ranking();
    this.ranking = new Coverage.Ranking(all.first(HOTSPOTS), all.byIdleLanes());
  }

  /** Returns the first page. */
  public static Path write(
      Coverage coverage, Path folder, boolean allowMissingSources, Progress progress)
      throws IOException {
    if (!allowMissingSources) {
      requireSources(coverage.files());
    }
    try (OutputFolder output = new OutputFolder(folder)) {
      new HtmlReport(coverage).writeTo(output, progress);
      output.commit(Html.INDEX);
    }
    return folder.resolve(Html.INDEX);
  }

  private static void requireSources(List<FileCoverage> files) throws ReportException {
    List<String> missing = new ArrayList<>();
    for (FileCoverage file : files) {
      if (!SourceText.exists(file.path())) {
        missing.add(file.path());
      }
    }
    if (!missing.isEmpty()) {
      throw new ReportException(
          Words.printable(missing.getFirst())
              + ": the source file is missing"
              + (missing.size() > 1 ? ", and so are " + (missing.size() - 1) + " more" : "")
              + ". Say where the sources are with --source-root, leave files out with --exclude,"
              + " or pass --allow-missing-sources.");
    }
  }

  private void writeTo(OutputFolder output, Progress progress) throws IOException {
    for (String asset : List.of(Html.STYLE, Html.SCRIPT)) {
      try (InputStream in = HtmlReport.class.getResourceAsStream(asset);
          OutputStream out = output.create(asset)) {
        Objects.requireNonNull(in, asset).transferTo(out);
      }
    }
    List<FileCoverage> files = coverage.files();
    // The index takes longest, so it starts first.
    Parallel.forEach(
        "Writing pages",
        1 + files.size(),
        progress,
        page -> {
          if (page == 0) {
            writeIndex(output);
          } else {
            writeSource(files.get(page - 1), output);
          }
        });
  }

  private void writeSource(FileCoverage file, OutputFolder output) throws IOException {
    SourceText source = sourceOf(file);
    try (OutputStream out = output.create(pages.of(file))) {
      new SourcePage(coverage, file, source, new Html(new TextSink(out))).write(root);
    }
  }

  private static SourceText sourceOf(FileCoverage file) throws IOException {
    return SourceText.exists(file.path()) ? SourceText.read(file.path()) : SourceText.MISSING;
  }

  private void writeIndex(OutputFolder output) throws IOException {
    IdentityHashMap<Hotspot, String> excerpts = new IdentityHashMap<>();
    for (Hotspot hotspot : ranking.hotspots()) {
      excerpts.put(hotspot, sourceOf(hotspot.file()).excerptOfLine(hotspot.line()));
    }
    try (OutputStream out = output.create(Html.INDEX)) {
      new IndexPage(coverage, root, pages, new Html(new TextSink(out))).write(ranking, excerpts);
    }
  }
}
