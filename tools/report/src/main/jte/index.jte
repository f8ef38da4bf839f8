<%-- The first page: totals, the worst divergence, the files and the functions. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import java.util.List
@import java.util.function.Function
@param Site site
@param Coverage coverage
@param CommonFolder root
@param List<Metric> metrics
@param PageNames pages
@param boolean hasProfile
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
  @template.divergence(site, root, pages, ranking)
  <section id="files">
    <h2>Files</h2>
    @template.table(List.of("File"), site.columns(List.of(), metrics.stream().map(Metric::title).toList()), false, rows = @`
      @for(FileCoverage file : coverage.files())
        <tr>
          <td class="name"><a href="${pages.of(file.path())}">${root.shortName(file.path())}</a></td>
          @template.coverageCells(metrics, file::total, site.showsWaves(), wavesOfFile.apply(file))
        </tr>
      @endfor
    `)
  </section>
  <section id="functions">
    <h2>Kernels and functions</h2>
    !{List<Metric> inFunctions = metrics.stream().filter(metric -> metric != Metric.FUNCTION).toList();}
    @template.table(List.of("Name"), site.columns(List.of("Count"), inFunctions.stream().map(Metric::title).toList()), false, rows = @`
      @for(FileCoverage file : coverage.files())
        @for(FunctionCoverage function : file.functions())
          <tr>
            <td class="name">
              <a href="${pages.of(file.path(), function.line())}">${function.name()}</a> <small>${root.place(file.path(), function.line())}</small>
            </td>
            <td class="${function.count() == 0 ? "never" : null}">${Words.grouped(function.count())}</td>
            @template.coverageCells(inFunctions, function::total, site.showsWaves(), wavesOfFunction.apply(function))
          </tr>
        @endfor
      @endfor
    `)
  </section>
`)
