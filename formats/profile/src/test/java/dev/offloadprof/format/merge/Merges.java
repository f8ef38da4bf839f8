package dev.offloadprof.format.merge;

import dev.offloadprof.format.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Short ways to merge and to write. */
final class Merges {
  private static final int SUMMARY_START = 9 * Long.BYTES;
  private static final int SUMMARY_SIZE = (2 + 6 + 16 * 3) * Long.BYTES;

  private Merges() {}

  static List<ProfileInput> inputs(Path... files) {
    return Arrays.stream(files).map(ProfileInput::of).toList();
  }

  /** Fails on a warning. */
  static MergedProfile merge(List<Path> files) throws IOException {
    return new ProfileMerger(
            warning -> {
              throw new AssertionError(warning);
            })
        .merge(inputs(files.toArray(Path[]::new)));
  }

  static MergedProfile merge(Path... files) throws IOException {
    return merge(List.of(files));
  }

  static Path indexed(MergedProfile profile, int version, Path file) throws IOException {
    AtomicFile.write(file, out -> IndexedProfileWriter.write(profile, version, out, _ -> {}));
    return file;
  }

  static Path text(MergedProfile profile, Path file) throws IOException {
    AtomicFile.write(file, out -> TextProfileWriter.write(profile, out, _ -> {}));
    return file;
  }

  /** An indexed file's version word and summaries. */
  static byte[][] head(Path file, int summaries) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return new byte[][] {
      Arrays.copyOf(bytes, 2 * Long.BYTES),
      Arrays.copyOfRange(bytes, SUMMARY_START, SUMMARY_START + summaries * SUMMARY_SIZE)
    };
  }

  static List<Uniformity> uniformity(MergedProfile profile) {
    FunctionProfile function = profile.functions().getFirst();
    return IntStream.range(0, function.counts().length).mapToObj(function::uniformity).toList();
  }
}
