@import dev.offloadprof.report.internal.output.Words
@param String letter
@param boolean isPossible
@param long count
<span class="${!isPossible ? "unknown" : count == 0 ? "never" : null}">
  <b>${letter}</b> ${isPossible ? Words.grouped(count) : "impossible"}
</span>
