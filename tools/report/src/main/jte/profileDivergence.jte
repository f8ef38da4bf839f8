<%-- The ranking of the lines of optimised PTX where lanes sat idle. --%>
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import java.util.List
@param Site site
@param ExecutionProfile profile
@param PageNames pages
!{List<ExecutionProfile.Line> lines = profile.mostDivergentLines();}
@if(!lines.isEmpty())
  !{long worst = lines.get(0).work().idleWork();}
  <section id="divergence">
    <h2>Where divergence costs most</h2>
    <p>${Work.IDLE_EXPLANATION} Measured on ${site.devices()}.</p>
    @template.table(List.of("Line"), List.of(Ranking.IDLE_WORK, "Instructions", "Active lanes"), true, rows = @`
      @for(ExecutionProfile.Line line : lines)
        <tr>
          <td class="name">
            <a href="${pages.of(line.file().path(), line.number())}">${profile.root().place(line.file().path(), line.number())}</a> <code>${site.source(line.file().path()).excerptOfLine(line.number())}</code>
          </td>
          <td class="cost">${Words.grouped(line.work().idleWork())}@template.bar((double) line.work().idleWork() / worst)</td>
          <td>${Words.grouped(line.work().instructions())}</td>
          @template.lanesCell(line.work())
        </tr>
      @endfor
    `)
  </section>
@endif
