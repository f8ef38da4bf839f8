<%-- A source file or a function's PTX, with each line's instructions and active lanes. --%>
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.Words
@param Site site
@param ExecutionProfile.File file
@param dev.offloadprof.report.internal.source.SourceText source
@param CommonFolder root
@param long hottest
@param String index
!{int[] lines = file.linesToShow(source.lineCount());}
!{java.util.SortedSet<Integer> hot = file.hotLines();}
@template.page(site, root.shortName(file.path()), body = @`
  @template.place(index = index, indexName = "All kernels", path = file.path(),
      stop = "hot line", stops = "hot lines", firstStop = hot.isEmpty() ? 0 : hot.first())
  <p class="path">${file.path()}</p>
  @template.notices(site.caveats())
  @template.notices(site.notesOn(file.path(), source, file.lines().lastKey()))
  <p class="legend">
    <span><i class="scale"></i>PTX instructions, counted once for each thread, on one scale for all files</span>
    <span><b>Lanes</b>: mean active, of 32, on ${site.devices()}</span>
    @if(!file.isPtx())<span>The compiler merges and moves code, so this is not coverage</span>@endif
  </p>
  @template.listing(Math.max(source.lineCount(), file.lines().lastKey()), lines.length, hottest, "with-lanes", head = @`
    <th>Instructions</th><th>Lanes</th><th class="code">${file.isPtx() ? "PTX" : "Source"}</th>
  `, body = @`
    @for(int from = 0; from < lines.length; from += Site.LINES_IN_GROUP)
      !{int to = Math.min(lines.length, from + Site.LINES_IN_GROUP);}
      <tbody style="--rows:${to - from}">
        @for(int line : java.util.Arrays.copyOfRange(lines, from, to))
          !{Work work = file.lines().get(line);}
          <%-- The root keeps a line with a hundredth of the work visible. --%>
          !{double heat = work == null ? 0 : Math.sqrt((double) work.instructions() / hottest);}
          !{String style = "h" + (int) Math.ceil(heat * Site.HEAT_LEVELS) + (hot.contains(line) ? " stop" : "");}
          <tr id="L${line}" class="${heat > 0 ? style : null}">
            @template.lineNumber(line)
            @if(work == null)
              <td></td><td></td>
            @else
              <td>${Words.grouped(work.instructions())}</td>@template.lanesCell(work)
            @endif
            <td class="code"><code>${source.line(line)}</code></td>
          </tr>
        @endfor
      </tbody>
    @endfor
  `)
`)
