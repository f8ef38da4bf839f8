<%-- A link to the line. The Tab key passes over it, or there would be no way past a long file. --%>
@param int line
<th><a href="#L${line}" tabindex="-1">${line}</a></th>
