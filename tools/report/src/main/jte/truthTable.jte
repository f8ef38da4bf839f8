<%-- In which ways a decision was evaluated. Short headings keep the table within a phone's width. --%>
@import dev.offloadprof.format.internal.coverage.TestVectors
@import dev.offloadprof.report.internal.model.TruthTable
@param dev.offloadprof.report.internal.source.NamedDecision decision
!{TruthTable table = decision.table();}
<details class="note decision">
  <summary>MC/DC: ${table.independentCount()} of ${table.variableCount()} conditions</summary>
  <dl>
    @for(int i = 0; i < table.conditions().size(); i++)
      !{TruthTable.Condition condition = table.conditions().get(i);}
      <dt>C${i + 1}</dt>
      <dd>
        @template.conditionName(decision.names().get(i))
        @if(condition.isConstant()) is constant
        @elseif(condition.isIndependent()) decided the result alone
        @else <span class="never">did not decide it alone</span>@endif
      </dd>
    @endfor
  </dl>
  @if(!table.vectors().isEmpty())
    <div class="vectors">
      <table class="mcdc">
        <tr>@for(int i = 1; i <= table.conditions().size(); i++)<th>C${i}</th>@endfor<th>Result</th></tr>
        @for(TestVectors.Vector vector : table.vectors())
          <tr>
            @for(TruthTable.Condition condition : table.conditions())
              <td>${!vector.evaluated().get(condition.id()) ? "–" : vector.values().get(condition.id()) ? "T" : "F"}</td>
            @endfor
            <td>${vector.result() ? "T" : "F"}</td>
          </tr>
        @endfor
      </table>
    </div>
  @endif
</details>
