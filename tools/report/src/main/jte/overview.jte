<%-- The caveats and the large figures at the top of a page of coverage. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.output.Words
@param dev.offloadprof.report.internal.html.Site site
@param java.util.List<Metric> metrics
@param java.util.function.Function<Metric, Ratio> totals
@param dev.offloadprof.report.internal.model.Waves waves
@template.notices(site.caveats())
<div class="cards">
  @for(Metric metric : metrics)
    !{Ratio ratio = totals.apply(metric);}
    <div class="card">
      <h2>${metric.title()}</h2>
      @if(ratio.total() == 0)
        <b>–</b><small>none</small>
      @else
        <b>${ratio.percent()}</b>@template.bar((double) ratio.covered() / ratio.total())
        <small>${Words.grouped(ratio.covered())} of ${Words.grouped(ratio.total())}</small>
      @endif
    </div>
  @endfor
  <div class="card waves">
    <h2>Full waves</h2>
    @if(waves == null || !site.showsWaves())
      <b class="unknown">${Words.NOT_MEASURED}</b>
    @elseif(waves.executions() == 0)
      <b>–</b><small>nothing ran</small>
    @else
      <b>${Words.fullShare(waves)}</b>@template.bar(waves.fullShare())
      <small>@if(waves.wavesCounted())${Words.lanes(waves)} lanes active@endif on ${site.devices()}</small>
    @endif
  </div>
</div>
