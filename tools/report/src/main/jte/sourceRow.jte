<%-- One line: its count, its waves, its text, and in words whatever it misses. --%>
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.Status
@import dev.offloadprof.report.internal.output.Words
@import dev.offloadprof.report.internal.source.*
@param SourceRows.Row row
@param boolean showsWaves
<tr id="L${row.line()}" class="${row.classes()}">
  @template.lineNumber(row.line())
  <td>${row.count()}</td>
  @if(showsWaves)@template.waveCells(row.waveRegion(), row.isLikeAbove())@endif
  <td class="code">
    <code>
      @for(SourceRows.Piece piece : row.pieces())
        @if(piece.neverRan())<mark>${piece.text()}</mark>@else${piece.text()}@endif
      @endfor
    </code>
    @if(!row.remark().isEmpty())<span class="${row.remark().equals(SourceRows.NEVER_RAN) ? "remark never" : "remark"}">${row.remark()}</span>@endif
    @if(!row.conditions().isEmpty())
      <div class="conditions">
        @for(NamedCondition condition : row.conditions())
          <div class="branch">
            <span>@template.conditionName(condition.name())</span>
            @if(condition.miss().equals(NamedCondition.NEVER_EVALUATED))
              <span class="never sides">${condition.miss()}</span>
            @elseif(condition.status() == Status.UNKNOWN || condition.status() == Status.EXCLUDED)
              <span class="unknown sides">${Words.reason(condition.status())}</span>
            @else
              <span class="sides">
                @template.side("T", condition.canBeTrue(), condition.trueCount(), condition.miss())
                @template.side("F", condition.canBeFalse(), condition.falseCount(), condition.miss())
              </span>
            @endif
          </div>
        @endfor
      </div>
    @endif
    @if(!row.parts().isEmpty())
      <div class="note">
        @for(SourceRows.Part part : row.parts())
          <div class="region"><q>${part.code()}</q> <span class="${part.neverRan() ? "never" : null}">${part.figures()}</span></div>
        @endfor
      </div>
    @endif
    @for(UntestedCondition condition : row.untested())
      <div class="note untested">@template.conditionName(condition.name()) <span class="never">${condition.miss()}</span></div>
    @endfor
    @for(NamedDecision decision : row.decisions())@template.truthTable(decision)@endfor
    @if(!row.instantiations().isEmpty())@template.instantiations(row.instantiations())@endif
  </td>
</tr>
