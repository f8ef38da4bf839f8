package dev.offloadprof.report.internal.html;

import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.output.CommonFolder;
import dev.offloadprof.report.internal.output.OutputFolder;
import dev.offloadprof.report.internal.output.ProfileWords;
import dev.offloadprof.report.internal.output.TextSink;
import java.io.IOException;
import java.io.OutputStream;

/** Writes the pages of a profile of optimised PTX. */
final class ProfilePages {
  /** The first page's name, if coverage has taken {@link Html#INDEX}. */
  static final String SECOND_INDEX = "profile.html";

  private ProfilePages() {}

  static void write(ExecutionProfile profile, Run run, String index, OutputFolder output)
      throws IOException {
    PageNames pages =
        new PageNames(
            "profile", profile.files().stream().map(ExecutionProfile.File::path).toList());
    try (OutputStream out = output.create(index)) {
      new ProfileIndexPage(profile, run, pages, new Html(new TextSink(out))).write();
    }
    CommonFolder root = ProfileWords.rootOf(profile);
    long hottest =
        profile.hottestLines(1).stream().mapToLong(line -> line.work().instructions()).sum();
    for (ExecutionProfile.File file : profile.files()) {
      try (OutputStream out = output.create(pages.of(file.path()))) {
        new ProfileSourcePage(file, hottest, run, new Html(new TextSink(out))).write(root, index);
      }
    }
  }
}
