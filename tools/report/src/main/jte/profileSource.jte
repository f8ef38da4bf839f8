<%-- A source file or a function's PTX, with each line's instructions and active lanes. --%>
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.Words
@param Site site
@param ExecutionProfile.File file
@param String name
@param long hottest
@param String index
!{SourceText source = site.source(file.path());}
@template.page(site, name, body = @`
  <h1><a href="${index}">All kernels</a> / ${name}</h1>
  @template.notices(site.run().caveats())
  @template.notices(site.notesOn(file.path(), source, file.lines().lastKey()))
  <p class="legend">
    <span><i class="scale"></i>PTX instructions, counted once for each thread</span>
    <span><b>Lanes</b>: mean active, of 32</span>
    @if(!file.isPtx())<span>The compiler merges and moves code, so this is not coverage</span>@endif
  </p>
  <table class="source" style="--digits:${Words.grouped(hottest).length()}">
    <thead><tr>
      <th>Line</th><th>Instructions</th><th>Lanes</th><th class="code">${file.isPtx() ? "PTX" : "Source"}</th>
    </tr></thead>
    <tbody>
      @for(int line : file.linesToShow(source.lineCount()))
        !{Work work = file.lines().get(line);}
        <%-- The root keeps a line with a hundredth of the work visible. --%>
        !{double heat = work == null ? 0 : Math.sqrt((double) work.instructions() / hottest);}
        <tr id="L${line}" class="${heat == 0 ? null : "h" + (int) Math.ceil(heat * Site.HEAT_LEVELS)}">
          <th><a href="#L${line}">${line}</a></th>
          @if(work == null)
            <td></td><td></td>
          @else
            <td>${Words.grouped(work.instructions())}</td>@template.lanesCell(work)
          @endif
          <td class="code"><code>${source.line(line)}</code></td>
        </tr>
      @endfor
    </tbody>
  </table>
`)
