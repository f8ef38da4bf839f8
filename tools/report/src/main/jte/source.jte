<%-- One source file, or one instantiation of a template in it. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import java.util.*
@param Site site
@param String path
@param FunctionCoverage instantiation
@param CommonFolder root
@param PageNames pages
@param List<Metric> metrics
@param java.util.function.Function<Metric, Ratio> totals
@param Waves waves
@param Listing listing
@param int firstMiss
!{SourceRows rows = new SourceRows(listing);}
!{String name = instantiation == null ? null : instantiation.name();}
!{String whole = instantiation == null ? null : pages.of(path, instantiation.line());}
@template.page(site, Objects.requireNonNullElse(name, root.shortName(path)), body = @`
  @template.place(index = Site.INDEX, indexName = "All files", path = path, filePage = whole, function = name,
      stop = "miss", stops = "misses", firstStop = firstMiss)
  <p class="path">${path}</p>
  @if(name != null)
    <p class="alone">Only <q>${name}</q> is counted here. <a href="${whole}">Sum of all instantiations</a></p>
  @endif
  @template.notices(site.notesOn(path, listing.source(), listing.lastCounted()))
  @template.overview(site, metrics, totals, waves)
  <p class="legend">
    <span><i class="scale"></i>Count, on one log scale for all files, up to ${Words.grouped(listing.highestCount())}</span>
    <span><mark>Code</mark> that did not run</span>
    <span><b>T</b>, <b>F</b>: times true and false</span>
    @if(site.showsWaves())
      <span><b>Full waves</b>: share of executions with no lane off</span>
      <span><b>Lanes</b>: mean active on ${site.devices()}</span>
    @endif
  </p>
  @template.listing(listing.last(), rows.remaining(), listing.highestCountHere(), site.showsWaves() ? "with-waves" : "", head = @`
    <th>Count</th>
    @if(site.showsWaves())<th>Full waves</th><th>Lanes</th>@endif
    <th class="code">Source</th>
  `, body = @`
    @for(; rows.hasNext(); )
      <tbody style="--rows:${Math.min(Site.LINES_IN_GROUP, rows.remaining())}">
        @for(int i = 0; i < Site.LINES_IN_GROUP && rows.hasNext(); i++)
          @template.sourceRow(rows.next(), site.showsWaves())
        @endfor
      </tbody>
    @endfor
  `)
`)
