<%-- The first page of a profile of optimised PTX: its kernels, and its hottest lines. --%>
@import dev.offloadprof.codeobject.rewritten.ProfiledFunction
@import dev.offloadprof.report.Symbols
@import dev.offloadprof.report.internal.html.*
@import dev.offloadprof.report.internal.model.*
@import dev.offloadprof.report.internal.model.ExecutionProfile.*
@import dev.offloadprof.report.internal.output.*
@import java.util.List
@param Site site
@param ExecutionProfile profile
@param PageNames pages
!{CommonFolder root = profile.root();}
!{List<Function> kernels = profile.functions().stream().filter(Function::isKernel).toList();}
@template.page(site, "Kernel profile", body = @`
  <h1>Kernel profile <small>${root.prefix()}</small></h1>
  @template.notices(site.caveats())
  @template.notices(profile.notes())
  <div class="cards">
    <div class="card wide">
      <h2>Launches</h2><b>${Words.grouped(kernels.stream().mapToLong(Function::launches).sum())}</b>
      <small>${kernels.stream().filter(kernel -> kernel.launches() > 0).count()} of ${kernels.size()} kernels ran</small>
    </div>
    <div class="card wide">
      <h2>Instructions</h2><b>${Words.grouped(profile.total().instructions())}</b>
      <small>counted once for each thread</small>
    </div>
    <div class="card wide">
      <h2>Active lanes</h2><b>${profile.total().lanesText()}</b>
      <small>of ${ProfiledFunction.WAVE_SIZE}, on average, on ${site.devices()}</small>
    </div>
  </div>
  @template.uncounted(site.run().uncounted)
  @if(!profile.hottestLines().isEmpty())
    <section id="hot">
      <h2>Hottest lines</h2>
      <p>By the PTX instructions that threads executed. This is not time, and not coverage.</p>
      @template.profileLines(site, profile, pages, profile.hottestLines())
    </section>
  @endif
  @template.profileDivergence(site, profile, pages)
  <section id="functions">
    <h2>Kernels and functions</h2>
    @template.table(List.of("Name"), List.of("Launches", "Threads", "Instructions", "Share", "Active lanes"), false, rows = @`
      @for(Function function : profile.functions())
        !{Line start = function.start();}
        <tr>
          <td class="name">
            <a href="${pages.of(start.file().path(), start.number())}">${Symbols.demangle(function.symbol())}</a>
            @if(!start.file().isPtx()) <small>${root.place(start.file().path(), start.number())}</small>@endif
          </td>
          <td>${function.isKernel() ? Words.grouped(function.launches()) : "-"}</td><td>${Words.grouped(function.threads())}</td>
          @template.workCells(function.work(), profile)
        </tr>
      @endfor
    `)
  </section>
  @if(!profile.sources().isEmpty())
    <section id="files">
      <h2>Files</h2>
      @template.table(List.of("File"), List.of("Instructions", "Share", "Active lanes"), false, rows = @`
        @for(File file : profile.sources())
          <tr>
            <td class="name"><a href="${pages.of(file.path())}">${root.shortName(file.path())}</a></td>
            @template.workCells(file.work(), profile)
          </tr>
        @endfor
      `)
    </section>
  @endif
`)
