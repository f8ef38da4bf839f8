@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@param Work work
@param ExecutionProfile profile
<td>${Words.grouped(work.instructions())}</td>
<td class="cost">${ProfileWords.share(work, profile)}@template.bar(ProfileWords.shareOf(work, profile))</td>
@template.lanesCell(work)
