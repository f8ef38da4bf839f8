<%-- The frame of every page. In all templates, line breaks and indentation are dropped. --%>
@import dev.offloadprof.report.internal.html.Site
@import dev.offloadprof.report.internal.output.Words
@import java.util.List
@param Site site
@param String title
@param gg.jte.Content body
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · offloadprof</title>
<link rel="stylesheet" href="offloadprof.css">
<script src="offloadprof.js"></script>
<header>
  <a class="brand" href="${Site.INDEX}">offloadprof</a>
  <dl class="run">
    @template.fact("Device", site.run().devices)
    @template.fact("Architecture", site.run().architectures)
    @template.fact("Wave size", site.run().waveSizes)
    @template.fact("Profiles", List.of(Words.grouped(site.run().profiles)))
  </dl>
</header>
<main>
  ${body}
</main>
</html>
