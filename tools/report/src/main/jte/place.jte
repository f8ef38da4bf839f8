<%-- What stays in view above a file's lines: its name, and the links to the rows of class "stop". --%>
@param String index
@param String indexName
@param String path
@param String filePage = null
@param String function = null
@param String stop
@param String stops
@param int firstStop
!{String file = path.substring(path.lastIndexOf('/') + 1);}
<div class="place">
  <a href="${index}">${indexName}</a>
  <h1>
    @if(function == null)<span>${file}</span>@else<a href="${filePage}">${file}</a><span>${function}</span>@endif
  </h1>
  <nav aria-label="${stops}" data-one="${stop}">
    @if(firstStop == 0)
      <output>No ${stops}</output>
    @else
      <output></output>
      <a href="#L${firstStop}" id="first" aria-keyshortcuts="f">First ${stop}<kbd>f</kbd></a>
      <a href="#L${firstStop}" id="previous" aria-keyshortcuts="p" hidden>Previous<kbd>p</kbd></a>
      <a href="#L${firstStop}" id="next" aria-keyshortcuts="n" hidden>Next<kbd>n</kbd></a>
    @endif
  </nav>
</div>
