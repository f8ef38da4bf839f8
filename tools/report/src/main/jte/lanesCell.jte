@import dev.offloadprof.report.internal.output.ProfileWords
@param dev.offloadprof.report.internal.model.Work work
<td class="${!work.hasLanes() ? "unknown" : work.isNearlyFull() ? "waves" : "waves split"}">
  ${ProfileWords.lanes(work)}@if(work.hasLanes())@template.bar(work.activeShare())@endif
</td>
