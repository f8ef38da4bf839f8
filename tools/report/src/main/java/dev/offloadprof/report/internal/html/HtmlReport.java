package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.Progress;
import dev.offloadprof.report.internal.Parallel;
import dev.offloadprof.report.internal.model.Coverage;
import dev.offloadprof.report.internal.model.FileCoverage;
import dev.offloadprof.report.internal.model.Hotspot;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.output.SourceFiles;
import dev.offloadprof.report.internal.output.TextSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    this.pages =
        new PageNames("source", coverage.files().stream().map(FileCoverage::path).toList());
    Coverage.Ranking all = coverage.ranking();
    this.ranking = new Coverage.Ranking(all.first(HOTSPOTS), all.byIdleLanes());
  }

  /** Returns the first page. */
  public static Path write(
      Coverage coverage, Path folder, boolean allowMissingSources, Progress progress)
      throws IOException {
    if (!allowMissingSources) {
      SourceFiles.require(coverage);
    }
    try (OutputFolder output = new OutputFolder(folder)) {
      new HtmlReport(coverage).writeTo(output, progress);
      output.commit(Html.INDEX);
    }
    return folder.resolve(Html.INDEX);
  }

  private void writeTo(OutputFolder output, Progress progress) throws IOException {
    for (String asset : List.of(Html.STYLE, Html.SCRIPT)) {
      try (InputStream in = HtmlReport.class.getResourceAsStream(asset);
          OutputStream out = output.create(asset)) {
        Objects.requireNonNull(in, asset).transferTo(out);
      }
    }
    List<FileCoverage> files = coverage.files();
    if (!coverage.profile().isEmpty()) {
      String index = files.isEmpty() ? Html.INDEX : ProfilePages.SECOND_INDEX;
      ProfilePages.write(coverage.profile(), coverage.run(), index, output);
    }
    if (files.isEmpty()) {
      return;
    }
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
    SourceText source = SourceText.of(file.path(), coverage.run());
    try (OutputStream out = output.create(pages.of(file.path()))) {
      new SourcePage(coverage, file, source, new Html(new TextSink(out))).write(root);
    }
  }

  private void writeIndex(OutputFolder output) throws IOException {
    IdentityHashMap<Hotspot, String> excerpts = new IdentityHashMap<>();
    Map<String, List<Hotspot>> byPath = new LinkedHashMap<>();
    for (Hotspot hotspot : ranking.hotspots()) {
      byPath.computeIfAbsent(hotspot.file().path(), _ -> new ArrayList<>()).add(hotspot);
    }
    for (Map.Entry<String, List<Hotspot>> file : byPath.entrySet()) {
      SourceText source = SourceText.of(file.getKey(), coverage.run());
      for (Hotspot hotspot : file.getValue()) {
        excerpts.put(hotspot, source.excerptOfLine(hotspot.line()));
      }
    }
    try (OutputStream out = output.create(Html.INDEX)) {
      new IndexPage(coverage, root, pages, new Html(new TextSink(out))).write(ranking, excerpts);
    }
  }
}
