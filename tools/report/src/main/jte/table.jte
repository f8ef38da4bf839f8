<%-- Sortable columns, first of names and then of figures. --%>
@param java.util.List<String> names
@param java.util.List<String> figures
@param boolean isRanked
@param gg.jte.Content rows
<div class="frame">
  <%-- On a narrow screen, the style sheet puts --c2, --c3 and so on above the figures. --%>
  <table class="list" style="@for(int i = 0; i < figures.size(); i++)--c${names.size() + i + 1}:'${figures.get(i)}';@endfor">
    <thead><tr>
      @for(String name : names)<th class="name">${name}</th>@endfor
      @for(int i = 0; i < figures.size(); i++)
        <th aria-sort="${isRanked && i == 0 ? "descending" : null}">${figures.get(i)}</th>
      @endfor
    </tr></thead>
    <tbody>${rows}</tbody>
  </table>
</div>
