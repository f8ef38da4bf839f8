@import dev.offloadprof.format.internal.shared.UncountedNote
@import java.util.*
@param Set<UncountedNote> notes
@if(!notes.isEmpty())
  <section id="uncounted">
    <h2>Not counted</h2>
    @template.table(List.of("Code", "Cause"), List.of(), false, rows = @`
      @for(UncountedNote note : notes)
        <tr><td class="name">${note.code()}</td><td class="name">${note.cause()}</td></tr>
      @endfor
    `)
  </section>
@endif
