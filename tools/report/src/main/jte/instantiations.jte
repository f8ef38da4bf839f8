<%-- The counts of a template are sums, which can hide what one instantiation misses. --%>
@import dev.offloadprof.report.internal.html.Listing
@param java.util.List<Listing.Link> links
!{long incomplete = links.stream().filter(link -> !link.misses().isEmpty()).count();}
<details class="note instantiations" open="${links.size() <= 4}">
  <summary>
    Sum of ${links.size()} instantiations@if(incomplete > 0), <span class="never">${incomplete} with misses</span>@endif
  </summary>
  <ul>
    @for(Listing.Link link : links)
      <li><a href="${link.page()}">${link.name()}</a>@if(!link.misses().isEmpty()) <span class="never">${link.misses()}</span>@endif</li>
    @endfor
  </ul>
</details>
