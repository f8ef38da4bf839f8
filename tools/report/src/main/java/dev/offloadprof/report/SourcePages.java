package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.html.Listing;
import dev.offloadprof.report.internal.html.PageNames;
import dev.offloadprof.report.internal.html.Site;
import dev.offloadprof.report.internal.source.SourceText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes the page of one source file, and one for each instantiation of its templates. */
final class SourcePages {
  private static final int MAX_HEAD_LINES = 12;

  private final Coverage coverage;
  private final FileCoverage file;
  private final Site site;
  private final PageNames pages;
  private final Heat heat;
  private final SourceText source;

  SourcePages(Coverage coverage, FileCoverage file, Site site, PageNames pages, Heat heat)
      throws IOException {
    this.coverage = coverage;
    this.file = file;
    this.site = site;
    this.pages = pages;
    this.heat = heat;
    this.source = site.sources().read(file.path());
  }

  /** Returns the line of the file's first miss, or 0. */
  int write() throws IOException {
    List<Listing.Link> links = new ArrayList<>();
    NavigableMap<String, List<FunctionCoverage>> bySymbol = Instantiation.bySymbol(file);
    for (Instantiation instantiation : Instantiation.allIn(file)) {
      FunctionCoverage function = instantiation.function();
      FileCoverage alone = instantiation.alone(file, bySymbol);
      // As the index has them, without the lambdas.
      Function<Metric, Ratio> totals =
          instantiation.copies().size() == 1 ? function::total : alone::total;
      String page = pages.ofInstantiation(file.path(), instantiation.number());
      Listing listing = listing(alone, headOf(function), Position.line(function.end()), List.of());
      write(page, alone, totals, listing, function);
      links.add(new Listing.Link(function.line(), function.name(), page, missesOf(totals)));
    }
    Listing whole = listing(file, 1, Integer.MAX_VALUE, links);
    return write(pages.of(file.path()), file, file::total, whole, null);
  }

  /** clang maps only the body. Its head is what stands above, back to whatever came before. */
  private int headOf(FunctionCoverage function) {
    int first = function.line();
    while (first > 1 && function.line() - first < MAX_HEAD_LINES) {
      String above = source.line(first - 1).strip();
      if (above.isEmpty() || "{};".indexOf(above.charAt(above.length() - 1)) >= 0) {
        break;
      }
      first--;
    }
    return first;
  }

  private static String missesOf(Function<Metric, Ratio> totals) {
    if (totals.apply(Metric.FUNCTION).covered() == 0) {
      return "never ran";
    }
    List<String> misses = new ArrayList<>();
    addMisses(misses, totals.apply(Metric.REGION), "region never ran", "regions never ran");
    addMisses(misses, totals.apply(Metric.BRANCH), "branch never taken", "branches never taken");
    addMisses(misses, totals.apply(Metric.MCDC), "MC/DC test missing", "MC/DC tests missing");
    return String.join(", ", misses);
  }

  private static void addMisses(List<String> misses, Ratio ratio, String one, String several) {
    long count = ratio.total() - ratio.covered();
    if (count > 0) {
      misses.add(count + " " + (count == 1 ? one : several));
    }
  }

  private Listing listing(FileCoverage shown, int first, int last, List<Listing.Link> links) {
    FileConditions conditions = new FileConditions(coverage, shown, site.sources());
    return new Listing(
        source,
        first,
        last,
        shown.segments(),
        shown.allLineRanges(),
        conditions.conditions(),
        conditions.decisions(),
        conditions.untested(),
        links,
        heat.highestCount(),
        site.showsWaves(),
        file.scope().changed() != null);
  }

  private int write(
      String page,
      FileCoverage shown,
      Function<Metric, Ratio> totals,
      Listing listing,
      @Nullable FunctionCoverage instantiation)
      throws IOException {
    int firstMiss = listing.firstMiss();
    Map<String, @Nullable Object> values = new HashMap<>();
    values.put("path", file.path());
    values.put("instantiation", instantiation);
    values.put("root", coverage.root());
    values.put("pages", pages);
    values.put("metrics", coverage.metrics());
    values.put("totals", totals);
    values.put("waves", shown.waves());
    values.put("listing", listing);
    values.put("firstMiss", firstMiss);
    site.write(page, "source", values);
    return firstMiss;
  }
}
