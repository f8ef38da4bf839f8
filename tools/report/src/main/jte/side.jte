@import dev.offloadprof.report.internal.output.Words
@param String letter
@param boolean isPossible
@param long count
@param String miss
@if(!isPossible)
  <span class="side unknown"><b>${letter}</b> impossible</span>
@elseif(count == 0 && !miss.isEmpty())
  <span class="side never">${miss}</span>
@else
  <span class="side"><b>${letter}</b> ${Words.grouped(count)}</span>
@endif
