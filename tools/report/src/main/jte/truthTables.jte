<%-- In which ways the decisions of one line were evaluated, and what that proves. --%>
@import dev.offloadprof.format.internal.coverage.TestVectors
@import dev.offloadprof.report.Symbols
@import dev.offloadprof.report.internal.model.TruthTable
@param java.util.List<TruthTable> tables
@param dev.offloadprof.report.internal.html.SourceText source
@for(TruthTable table : tables)
  !{boolean isInstantiation = tables.stream().anyMatch(other -> !other.symbol().equals(table.symbol()));}
  <details>
    <summary class="${table.independentCount() < table.variableCount() ? "never" : null}">
      MC/DC: ${table.independentCount()} of ${table.variableCount()} conditions
      @if(isInstantiation) in ${Symbols.demangle(table.symbol())}@endif
    </summary>
    <table class="mcdc">
      <tr>
        <th>Evaluated as</th>
        @for(TruthTable.Condition condition : table.conditions())
          <th><q>${source.excerpt(condition.branch().inFunctionText())}</q></th>
        @endfor
        <th>Result</th>
      </tr>
      @for(int i = 0; i < table.vectors().size(); i++)
        !{TestVectors.Vector vector = table.vectors().get(i);}
        <tr>
          <th>${i + 1}</th>
          @for(TruthTable.Condition condition : table.conditions())
            <td>${!vector.evaluated().get(condition.id()) ? "–" : vector.values().get(condition.id()) ? "T" : "F"}</td>
          @endfor
          <td>${vector.result() ? "T" : "F"}</td>
        </tr>
      @endfor
      <tr>
        <th>Decided alone</th>
        @for(TruthTable.Condition condition : table.conditions())
          @if(condition.isConstant())<td class="unknown">constant</td>
          @elseif(condition.isIndependent())<td>yes</td>
          @else<td class="never">never</td>@endif
        @endfor
        <td></td>
      </tr>
    </table>
  </details>
@endfor
