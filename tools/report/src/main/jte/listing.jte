<%-- The table of a file's lines. The style sheet sizes its columns by the longest numbers. --%>
@import dev.offloadprof.report.internal.html.Site
@import dev.offloadprof.report.internal.output.Words
@param int lastLine
@param int lines
@param long highest
@param String columns
@param gg.jte.Content head
@param gg.jte.Content body
<table class="source ${columns}@if(lines > 5 * Site.LINES_IN_GROUP) long@endif" style="--line-digits:${Integer.toString(lastLine).length()};--digits:${Words.grouped(highest).length()}">
  <thead><tr><th>Line</th>${head}</tr></thead>
  ${body}
</table>
