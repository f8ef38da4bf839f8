<%-- The first page: totals, the hottest lines, the worst divergence, the files and the functions. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import dev.offloadprof.report.internal.source.HotLine
@import java.util.List
@import java.util.Map
@import java.util.function.Function
@param Site site
@param Coverage coverage
@param CommonFolder root
@param List<Metric> metrics
@param PageNames pages
@param boolean hasProfile
@param List<HotLine> hotLines
@param Map<String, Integer> firstMisses
@param Map<FunctionCoverage, String> links
@param Ranking ranking
@param Waves waves
@param Function<FileCoverage, Waves> wavesOfFile
@param Function<FunctionCoverage, Waves> wavesOfFunction
@template.page(site, "Kernel coverage", body = @`
  <h1>Kernel coverage <small>${root.prefix()}</small></h1>
  @template.overview(site, metrics, coverage::total, waves)
  @if(hasProfile)
    <section>
      <h2>Optimised code</h2>
      <p>Some kernels have no coverage, but <a href="${Site.SECOND_INDEX}">a profile</a>.</p>
    </section>
  @endif
  @template.uncounted(site.run().uncounted)
  @if(!hotLines.isEmpty())
    <section id="hot">
      <h2>Hottest lines</h2>
      <p>By how often threads ran them. This is not time.</p>
      @template.table(List.of("Line"), List.of("Count"), true, rows = @`
        @for(HotLine hot : hotLines)
          <tr>
            <td class="name"><a href="${pages.of(hot.path(), hot.first())}">${hot.place(root)}</a> <code>${hot.excerpt()}</code></td>
            <td class="cost">${Words.grouped(hot.count())}@template.bar((double) hot.count() / hotLines.get(0).count())</td>
          </tr>
        @endfor
      `)
    </section>
  @endif
  @template.divergence(site, root, pages, ranking)
  <section id="files">
    <h2>Files</h2>
    @template.table(List.of("File"), site.columns(List.of("First miss"), metrics.stream().map(Metric::title).toList()), false, rows = @`
      @for(FileCoverage file : coverage.files())
        <tr>
          <td class="name"><a href="${pages.of(file.path())}">${root.shortName(file.path())}</a></td>
          !{int miss = firstMisses.get(file.path());}
          @if(miss == 0)<td class="unknown">–</td>@else<td><a href="${pages.of(file.path(), miss)}">line ${miss}</a></td>@endif
          @template.coverageCells(metrics, file::total, site.showsWaves(), wavesOfFile.apply(file))
        </tr>
      @endfor
    `)
  </section>
  <section id="functions">
    <h2>Kernels and functions</h2>
    !{List<Metric> inFunctions = metrics.stream().filter(metric -> metric != Metric.FUNCTION).toList();}
    !{boolean hasLaunches = links.keySet().stream().anyMatch(function -> function.launches().isPresent());}
    @template.table(List.of("Name"), site.columns(hasLaunches ? List.of("Launches", "Count") : List.of("Count"), inFunctions.stream().map(Metric::title).toList()), false, rows = @`
      @for(FileCoverage file : coverage.files())
        @for(FunctionCoverage function : file.functions())
          <tr>
            <td class="name">
              <a href="${links.get(function)}">${function.name()}</a> <small>${root.place(file.path(), function.line())}</small>
            </td>
            @if(function.launches().isPresent())
              <td>${Words.grouped(function.launches().getAsLong())}</td>
            @elseif(hasLaunches)
              <td class="unknown">–</td>
            @endif
            <td class="${function.count() == 0 ? "never" : null}">${Words.grouped(function.count())}</td>
            @template.coverageCells(inFunctions, function::total, site.showsWaves(), wavesOfFunction.apply(function))
          </tr>
        @endfor
      @endfor
    `)
  </section>
`)
