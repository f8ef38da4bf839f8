<%-- The index's ranking of the code where lanes sat idle. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import java.util.List
@param Site site
@param CommonFolder root
@param PageNames pages
@param Ranking ranking
<section id="divergence">
  <h2>Where divergence costs most</h2>
  @if(!site.showsWaves())
    <p>Divergence was not measured. That takes raw profiles from a GPU, of kernels built with offloadprof compile or wrap, or run with --instrument=profile.</p>
  @elseif(ranking.hotspots().isEmpty())
    <p>Every measured block ran in full waves.</p>
  @else
    !{String order = ranking.byIdleLanes() ? "the lanes that sat idle when a wave entered them" : "their executions in partial waves";}
    !{long worst = Math.max(1, ranking.cost(ranking.hotspots().get(0)));}
    <p>Blocks by ${order}. This counts entries, not time.</p>
    @template.table(List.of("Block", "Function"), site.columns(List.of(ranking.costTitle(), "Count"), List.of()), true, rows = @`
      @for(Ranking.Hotspot hotspot : ranking.hotspots())
        <tr>
          <td class="name">
            <a href="${pages.of(hotspot.path(), hotspot.line())}">${root.place(hotspot.path(), hotspot.line())}</a> <code>${site.source(hotspot.path()).excerptOfLine(hotspot.line())}</code>
          </td>
          <td class="name">${Symbols.demangle(hotspot.symbol())}</td>
          <td class="cost">${Words.grouped(ranking.cost(hotspot))}@template.bar((double) ranking.cost(hotspot) / worst)</td>
          <td>${Words.grouped(hotspot.waves().executions())}</td>
          @template.coverageCells(List.of(), metric -> new Ratio(0, 0), true, hotspot.waves())
        </tr>
      @endfor
    `)
  @endif
</section>
