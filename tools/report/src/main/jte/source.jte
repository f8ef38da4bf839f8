<%-- One source file, line by line: its count, its waves, its text and its branches. --%>
@import dev.offloadprof.report.*
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.output.*
@import java.util.*
@import java.util.stream.Collectors
@param Site site
@param FileCoverage file
@param CommonFolder root
@param List<Metric> metrics
@param List<Segment> segments
@param List<Lines> lines
@param Waves waves
@param List<TruthTable> truthTables
@param java.util.function.Function<Branch, CountedRegion> regionOf
!{SourceText source = site.source(file.path());}
!{SourceRows rows = new SourceRows(source, segments, lines, site.showsWaves());}
!{Map<Integer, List<Branch>> branchesByLine = file.branches().stream().collect(Collectors.groupingBy(Branch::line));}
!{Map<Integer, List<TruthTable>> tablesByLine = truthTables.stream().collect(Collectors.groupingBy(table -> table.region().line()));}
@template.page(site, root.shortName(file.path()), body = @`
  <h1><a href="${Site.INDEX}">All files</a> / ${root.shortName(file.path())} <small>${root.prefix()}</small></h1>
  @template.notices(site.notesOn(file.path(), source, rows.lastCounted()))
  @template.overview(site, metrics, file::total, waves)
  <p class="legend">
    <span><i class="scale"></i>Count, on a log scale</span>
    <span><mark>Code</mark> that never ran</span>
    <span><b>T</b> and <b>F</b>: times true and false</span>
    @if(site.showsWaves())
      <span><b>Full waves</b>: share of executions with no lane off</span>
      <span><b>Lanes</b>: mean active</span>
    @endif
  </p>
  <table class="source" style="--digits:${Words.grouped(rows.hottest()).length()}">
    <thead><tr>
      <th>Line</th><th>Count</th>
      @if(site.showsWaves())<th>Full waves</th><th>Lanes</th>@endif
      <th class="code">Source</th><th>Branches</th>
    </tr></thead>
    <tbody>
      @for(SourceRows.Row row = rows.next(); row != null; row = rows.next())
        <tr id="L${row.line()}" class="${row.style()}">
          <th><a href="#L${row.line()}">${row.line()}</a></th>
          <td>${row.count()}</td>
          @if(site.showsWaves())@template.waveCells(row.waveRegion(), row.isLikeAbove())@endif
          <td class="code">
            <code>
              @for(SourceRows.Piece piece : row.pieces())
                @if(piece.region() == null)
                  ${piece.text()}
                @elseif(piece.region().count() == 0)
                  <mark>${piece.text()}</mark>
                @else
                  <span title="${rows.describe(piece.region())}">${piece.text()}</span>
                @endif
              @endfor
            </code>
            @for(CountedRegion region : row.innerRegions())
              <div class="region"><q>${source.excerpt(region)}</q> ${rows.describe(region)}</div>
            @endfor
            @template.truthTables(tablesByLine.getOrDefault(row.line(), List.of()), source)
          </td>
          <td>
            !{List<Branch> branches = branchesByLine.getOrDefault(row.line(), List.of());}
            @for(Branch branch : branches)
              <div class="branch">
                @if(branches.size() > 1)<q>${source.excerpt(regionOf.apply(branch).inFunctionText())}</q>@endif
                @template.side("T", branch.canBeTrue(), branch.trueCount())
                @template.side("F", branch.canBeFalse(), branch.falseCount())
              </div>
            @endfor
          </td>
        </tr>
      @endfor
    </tbody>
  </table>
`)
