package dev.offloadprof.report;

import dev.offloadprof.report.internal.html.PageNames;
import dev.offloadprof.report.internal.html.Site;
import dev.offloadprof.report.internal.model.CommonFolder;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Waves;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.output.SourceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes the index and the pages of each source file, which need no server and no network. The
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
          new HtmlReport(
              coverage,
              Site.create(output, coverage.run(), coverage.caveats(), coverage.caller().options()));
      if (!coverage.profile().isEmpty()) {
        report.writeProfile(coverage.files().isEmpty() ? Site.INDEX : Site.SECOND_INDEX);
      }
      if (!coverage.whole().files().isEmpty()) {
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
      Site part = site.part();
      Map<String, Object> values = new HashMap<>();
      values.put("file", file);
      values.put("source", part.sources().read(file.path()));
      values.put("root", root);
      values.put("hottest", hottest);
      values.put("index", index);
      part.write(names.of(file.path()), "profileSource", values);
    }
  }

  /** Failures are collected, so that no thread is still writing when the folder is cleaned up. */
  private void writeCoverage() throws IOException {
    Heat heat = new Heat(coverage);
    Map<String, Integer> firstMisses = new ConcurrentHashMap<>();
    SortedMap<String, IOException> failures = new ConcurrentSkipListMap<>();
    coverage.files().parallelStream()
        .forEach(
            file -> {
              try {
                SourcePages writer = new SourcePages(coverage, file, site.part(), pages, heat);
                firstMisses.put(file.path(), writer.write());
                countPage();
              } catch (IOException e) {
                failures.put(file.path(), e);
              }
            });
    if (!failures.isEmpty()) {
      throw failures.values().iterator().next();
    }
    writeIndex(heat, firstMisses);
    countPage();
  }

  private void writeIndex(Heat heat, Map<String, Integer> firstMisses) throws IOException {
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put("coverage", coverage);
    values.put("root", coverage.root());
    values.put("metrics", coverage.metrics());
    values.put("pages", pages);
    values.put("hasProfile", !coverage.profile().isEmpty());
    values.put("hotLines", heat.hottestLines(site.sources()));
    values.put("firstMisses", firstMisses);
    values.put("links", linksToFunctions());
    values.put("ranking", coverage.ranking(HOTSPOTS));
    values.put("waves", coverage.waves());
    values.put("wavesOfFile", (Function<FileCoverage, @Nullable Waves>) FileCoverage::waves);
    values.put(
        "wavesOfFunction", (Function<FunctionCoverage, @Nullable Waves>) FunctionCoverage::waves);
    site.write(Site.INDEX, "index", values);
  }

  /** An instantiation leads to its own page, and any other function to its line. */
  private Map<FunctionCoverage, String> linksToFunctions() {
    Map<FunctionCoverage, String> links = new HashMap<>();
    for (FileCoverage file : coverage.files()) {
      file.functions().forEach(each -> links.put(each, pages.of(file.path(), each.line())));
      for (Instantiation instantiation : Instantiation.allIn(file)) {
        String page = pages.ofInstantiation(file.path(), instantiation.number());
        instantiation.copies().forEach(copy -> links.put(copy, page));
      }
    }
    return links;
  }

  private synchronized void countPage() {
    coverage.caller().progress().update("Writing pages", ++pagesDone, 1 + coverage.files().size());
  }
}
