package dev.offloadprof.cli;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.ValueSites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Inputs for {@code merge} and {@code show}. */
final class SampleProfiles {
  private SampleProfiles() {}

  /**
   * saxpy counts [6400, 40] and collatz [640, 960]; in v11, [6400, 0] and [640, 320] are uniform.
   */
  static Path raw(Path file, int version) throws IOException {
    List<String> names = List.of("_Z5saxpyifPf", "collatz");
    RawProfile profile =
        new RawProfile(
            version,
            ProfileFlags.IR,
            names.stream()
                .map(name -> new RawFunction(ProfileNames.nameRef(name), 7, 2, 0, ValueSites.NONE))
                .toList(),
            ProfileNames.encode(names),
            new byte[0],
            32,
            1,
            new long[] {6400, 40, 640, 960},
            new long[] {6400, 0, 640, 320},
            new byte[0]);
    Files.createDirectories(file.getParent());
    AtomicFile.write(file, channel -> RawProfileWriter.write(profile, channel));
    return file;
  }

  static void describe(Path profile, int compilerMajor, int samplingBits) throws IOException {
    ProfileInfo info =
        new ProfileInfo(
            List.of("mock GPU"),
            "gfx1100",
            OptionalInt.of(compilerMajor),
            OptionalInt.empty(),
            Optional.empty(),
            OptionalInt.of(samplingBits),
            true,
            true,
            false,
            32,
            null,
            0,
            List.of());
    AtomicFile.write(ProfileInfo.pathFor(profile), info::write);
  }

  /** A text profile with one word on each line. */
  static Path text(Path file, String words) throws IOException {
    return Files.writeString(file, words.replace(' ', '\n') + "\n");
  }
}
