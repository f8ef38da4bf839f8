package dev.offloadprof.report;

import dev.offloadprof.report.internal.html.PageNames;
import dev.offloadprof.report.internal.html.Site;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.output.SourceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the index and one page for each source file, which need no server and no network. The
 * templates in src/main/jte read the public model, and get the rest as parameters from here.
 */
final class HtmlReport {
  private static final int HOTSPOTS = 20;

  private final Coverage coverage;
  private final Site site;
  private final PageNames pages;
  private int pagesDone;

  private HtmlReport(Coverage coverage, Site site) {
    this.coverage = coverage;
    this.site = site;
    this.pages = new PageNames("source", coverage.paths());
  }

  /** Returns the first page. */
  static Path write(Coverage coverage, Path folder) throws IOException {
    if (!coverage.caller().allowsMissingSources()) {
      SourceFiles.require(coverage.paths(), coverage.run(), coverage.caller().options());
    }
    try (OutputFolder output = new OutputFolder(folder)) {
      HtmlReport report =
          new HtmlReport(coverage, new Site(output, coverage.run(), coverage.caller().options()));
      if (!coverage.profile().isEmpty()) {
        report.writeProfile(coverage.files().isEmpty() ? Site.INDEX : Site.SECOND_INDEX);
      }
      if (!coverage.files().isEmpty()) {
        report.writeCoverage();
      }
      output.commit(Site.INDEX);
    }
    return folder.resolve(Site.INDEX);
  }

  private void writeProfile(String index) throws IOException {
    ExecutionProfile profile = coverage.profile();
    PageNames names =
        new PageNames(
            "profile", profile.files().stream().map(ExecutionProfile.File::path).toList());
    site.write(index, "profileIndex", Map.of("profile", profile, "pages", names));
    CommonFolder root = profile.root();
    long hottest =
        profile.hottestLines().stream()
            .mapToLong(line -> line.work().instructions())
            .max()
            .orElse(1);
    for (ExecutionProfile.File file : profile.files()) {
      site.write(
          names.of(file.path()),
          "profileSource",
          Map.of(
              "file",
              file,
              "name",
              root.shortName(file.path()),
              "hottest",
              hottest,
              "index",
              index));
    }
  }

  /** Failures are collected, so that no thread is still writing when the folder is cleaned up. */
  private void writeCoverage() throws IOException {
    SortedMap<Integer, IOException> failures = new ConcurrentSkipListMap<>();
    IntStream.rangeClosed(0, coverage.files().size())
        .parallel()
        .forEach(
            page -> {
              try {
                if (page == 0) {
                  writeIndex();
                } else {
                  writeSource(coverage.files().get(page - 1));
                }
                countPage();
              } catch (IOException e) {
                failures.put(page, e);
              }
            });
    if (!failures.isEmpty()) {
      throw failures.values().iterator().next();
    }
  }

  private void writeIndex() throws IOException {
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put("coverage", coverage);
    values.put("root", coverage.root());
    values.put("metrics", coverage.metrics());
    values.put("pages", pages);
    values.put("hasProfile", !coverage.profile().isEmpty());
    values.put("ranking", coverage.ranking(HOTSPOTS));
    values.put("waves", coverage.waves());
    values.put("wavesOfFile", (Function<FileCoverage, @Nullable Waves>) FileCoverage::waves);
    values.put(
        "wavesOfFunction", (Function<FunctionCoverage, @Nullable Waves>) FunctionCoverage::waves);
    site.write(Site.INDEX, "index", values);
  }

  private void writeSource(FileCoverage file) throws IOException {
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put("file", file);
    values.put("root", coverage.root());
    values.put("metrics", coverage.metrics());
    values.put("segments", file.segments());
    values.put("lines", file.lineRanges());
    values.put("waves", file.waves());
    values.put("truthTables", file.truthTables());
    values.put("regionOf", (Function<Branch, CountedRegion>) Branch::region);
    site.write(pages.of(file.path()), "source", values);
  }

  private synchronized void countPage() {
    coverage.caller().progress().update("Writing pages", ++pagesDone, 1 + coverage.files().size());
  }
}
