@param dev.offloadprof.report.internal.model.Work work
<td class="${!work.hasLanes() ? "unknown" : work.isNearlyFull() ? "waves" : "waves split"}">
  ${work.lanesText()}@if(work.hasLanes())@template.bar(work.activeShare())@endif
</td>
