<%-- The end of a row of the index: a cell for each ratio, and two for the waves. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.output.Words
@param java.util.List<Metric> metrics
@param java.util.function.Function<Metric, Ratio> totals
@param boolean showsWaves
@param dev.offloadprof.report.internal.model.Waves waves
@for(Metric metric : metrics)
  !{Ratio ratio = totals.apply(metric);}
  @if(ratio.total() == 0)
    <td class="unknown">–</td>
  @else
    <td>
      ${ratio.percent()}@template.bar((double) ratio.covered() / ratio.total())
      <small>${Words.grouped(ratio.covered())}/${Words.grouped(ratio.total())}</small>
    </td>
  @endif
@endfor
@if(showsWaves && (waves == null || waves.executions() == 0))
  !{String text = waves == null ? Words.NOT_MEASURED : "–";}
  <td class="unknown">${text}</td><td class="unknown">${text}</td>
@elseif(showsWaves)
  <td class="waves">${Words.fullShare(waves)}@template.bar(waves.fullShare())</td>
  <td class="${waves.wavesCounted() ? null : "unknown"}">${Words.lanes(waves)}</td>
@endif
