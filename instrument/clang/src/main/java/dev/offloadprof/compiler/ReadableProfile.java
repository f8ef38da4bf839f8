package dev.offloadprof.compiler;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Gives a clang a profile in a version that it reads, whichever tool has merged it. */
final class ReadableProfile {
  private ReadableProfile() {}

  /** The same request, or one whose profile is a copy in {@code folder}. */
  static CompileRequest of(Clang clang, CompileRequest request, String architecture, Path folder)
      throws IOException {
    if (!(request.mode() instanceof Mode.Use use)
        || Probe.accepts(clang, architecture, DeviceFlags.profile(clang, request, architecture))) {
      return request;
    }
    MergedProfile profile =
        new ProfileMerger(clang::warn).merge(List.of(ProfileInput.of(use.profile())));
    Path copy = folder.resolve(String.valueOf(use.profile().getFileName()) + ".older");
    CompileRequest older =
        new CompileRequest(
            request.sources(),
            request.architectures(),
            Mode.use(copy),
            request.samplingBits(),
            request.registerCounters(),
            request.clangFlags());
    for (int version = IndexedVersions.WITH_UNIFORMITY;
        version >= IndexedVersions.OLDEST;
        version--) {
      try (FileChannel file = FileChannel.open(copy, CREATE, WRITE, TRUNCATE_EXISTING)) {
        // What the version cannot hold, this clang could not have used.
        IndexedProfileWriter.write(profile, version, file, loss -> {});
      }
      if (Probe.accepts(clang, architecture, DeviceFlags.profile(clang, older, architecture))) {
        return older;
      }
    }
    // The build then fails with clang's own reason.
    return request;
  }
}
