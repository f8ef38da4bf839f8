@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@param Work work
@param ExecutionProfile profile
<td>${Words.grouped(work.instructions())}</td>
<td class="cost">${work.percentOf(profile.total())}@template.bar(work.shareOf(profile.total()))</td>
@template.lanesCell(work)
