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
  @elseif(ranking.rows().isEmpty())
    <p>Every measured region ran in full waves.${ranking.isSampled() ? " " + Ranking.SAMPLED : ""}</p>
  @else
    !{long worst = Math.max(1, ranking.rows().get(0).cost());}
    <p>${ranking.explanation()} Measured on ${site.devices()}.</p>
    @template.table(List.of("Line", "Function"), site.columns(List.of(ranking.costTitle(), "Count"), List.of()), true, rows = @`
      @for(Ranking.Row row : ranking.rows())
        <tr>
          <td class="name">
            <a href="${pages.of(row.path(), row.line())}">${root.place(row.path(), row.line())}</a> <code>${site.source(row.path()).excerptOfLine(row.line())}</code>
          </td>
          <td class="name">${row.function()}</td>
          <td class="cost">${Words.grouped(row.cost())}@template.bar((double) row.cost() / worst)</td>
          <td>${Words.grouped(row.waves().executions())}</td>
          @template.coverageCells(List.of(), metric -> new Ratio(0, 0), true, row.waves())
        </tr>
      @endfor
    `)
  @endif
</section>
