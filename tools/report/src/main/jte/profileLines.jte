@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.ExecutionProfile
@import java.util.List
@param Site site
@param ExecutionProfile profile
@param PageNames pages
@param List<ExecutionProfile.Line> lines
@template.table(List.of("Line"), List.of("Instructions", "Share", "Active lanes"), false, rows = @`
  @for(ExecutionProfile.Line line : lines)
    <tr>
      <td class="name">
        <a href="${pages.of(line.file().path(), line.number())}">${profile.root().place(line.file().path(), line.number())}</a> <code>${site.source(line.file().path()).excerptOfLine(line.number())}</code>
      </td>
      @template.workCells(line.work(), profile)
    </tr>
  @endfor
`)
