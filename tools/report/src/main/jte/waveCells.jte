<%-- The figures stand once, beside the first of the lines that they hold for. --%>
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.Words
@param CountedRegion region
@param boolean isLikeAbove
!{Waves waves = region == null ? null : region.waves();}
@if(region == null || isLikeAbove)
  <td class="${waves == null ? null : "same"}"></td><td></td>
@elseif(waves == null)
  <td class="unknown">${Words.NOT_MEASURED}</td><td></td>
@else
  <td class="${waves.inPartialWaves() > 0 ? "waves split" : "waves"}">
    ${Words.fullShare(waves)}@template.bar(waves.fullShare())
  </td>
  <td>@if(waves.wavesCounted())${Words.lanes(waves)}@endif</td>
@endif
