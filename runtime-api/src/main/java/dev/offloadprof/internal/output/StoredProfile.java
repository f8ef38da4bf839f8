package dev.offloadprof.internal.output;

import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.Tally;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** One code object's profile on disk, with its side files. */
record StoredProfile(Path path, ProfiledCode code, ProfileFormat format) {

  /**
   * What the file holds; empty if there is none.
   *
   * @throws ProfileFormatException if it is not a profile of this code object in this form
   */
  Optional<Tally> read() throws IOException {
    List<RawProfile> profiles = Files.exists(path) ? RawProfileReader.read(path) : List.of();
    if (profiles.isEmpty()) {
      return Optional.empty();
    }
    RawProfile raw = profiles.get(0);
    if (profiles.size() > 1
        || raw.flags() != code.instrumentation().flags()
        || raw.slots() != format.slots()
        || !raw.functions().equals(code.functions())) {
      throw new ProfileFormatException("it is a profile of other code, or has other slots");
    }
    Optional<ProfileInfo> info = readInfo();
    Counts counts =
        new Counts(raw.counters(), raw.bitmap(), code.countersAreFlags())
            .withWaves(
                raw.uniform() != null ? raw.uniform() : readUniform(raw).orElse(null),
                info.flatMap(found -> found.wavesFor(raw.counters())).orElse(null),
                code.instrumentation().waveSize());
    return Optional.of(describe(counts, info));
  }

  /** The counts, with the devices and the marks that the side file has. */
  Tally describe(Counts counts) {
    return describe(counts, readInfo());
  }

  private Tally describe(Counts counts, Optional<ProfileInfo> info) {
    return new Tally(
        code,
        counts.markWavesEstimated(info.filter(ProfileInfo::wavesEstimated).isPresent()),
        info.map(ProfileInfo::devices).orElse(List.of()),
        info.filter(ProfileInfo::inFlight).isPresent());
  }

  private Optional<ProfileInfo> readInfo() {
    try {
      return Optional.of(ProfileInfo.read(ProfileInfo.pathFor(path)));
    } catch (IOException absentOrDamaged) {
      return Optional.empty();
    }
  }

  private Optional<long[]> readUniform(RawProfile raw) {
    try {
      return Optional.of(UniformCountsFile.read(UniformCountsFile.pathFor(path)))
          .filter(uniform -> uniform.length == raw.counters().length);
    } catch (IOException absentOrDamaged) {
      return Optional.empty();
    }
  }

  /** Replaces the profile itself, whole or not at all. The counts have the file's slots. */
  void writeProfile(Counts counts) throws IOException {
    AtomicFile.write(path, channel -> RawProfileWriter.write(toRaw(counts), channel));
  }

  /**
   * Adds to the profile as it streams through, which is how large ones stay cheap. Returns false,
   * and changes nothing, if the sum needs more than that: then {@link #read} it.
   */
  boolean tryAdding(Counts counts) throws IOException {
    // Whatever else the side files hold is unknown for a sum with counts that lack it.
    boolean needsSideFiles =
        !counts.hasCounted()
            || counts.waves() != null
            || (counts.uniform() != null && format.hasUniformSideFile());
    if (needsSideFiles || code.countersAreFlags() || !Files.isRegularFile(path)) {
      return false;
    }
    try (FileChannel file = FileChannel.open(path)) {
      AtomicFile.write(path, channel -> RawProfileWriter.writeSum(toRaw(counts), file, channel));
      return true;
    } catch (ProfileFormatException ofAnotherShape) {
      return false;
    }
  }

  @SuppressWarnings("NullAway") // It misses @Nullable on the arrays of another module's records.
  private RawProfile toRaw(Counts counts) {
    Instrumentation image = code.instrumentation();
    return new RawProfile(
        format.rawVersion(),
        image.flags(),
        code.functions(),
        image.names(),
        code.binaryId(),
        counts.uniform() == null ? 0 : image.waveSize(),
        format.slots(),
        counts.counters(),
        counts.uniform(),
        counts.bitmap());
  }

  /** The profile and its side files, in the tally's own arrays. */
  CodeProfile contents(Tally tally) {
    return contents(tally, code.bytes());
  }

  @SuppressWarnings("NullAway") // As above.
  private CodeProfile contents(Tally tally, byte[] codeObject) {
    ProfileInfo facts =
        new ProfileInfo(
            List.of(),
            code.details().architecture(),
            code.details().compilerMajorVersion(),
            OptionalInt.of(indexedVersion()),
            format.savesCode() ? Optional.of(codeName()) : Optional.empty(),
            code.instrumentation().samplingBits(),
            false,
            false,
            false,
            code.instrumentation().waveSize(),
            null,
            0,
            code.sourcesAtRunTime());
    return new CodeProfile(
            String.valueOf(path.getFileName()), toRaw(tally.counts()), facts, codeObject)
        .with(tally.counts(), tally.devices(), tally.inFlight());
  }

  private int indexedVersion() {
    int major = code.details().compilerMajorVersion().orElse(0);
    return IndexedVersions.readBy(
        code.instrumentation().rawVersion(),
        code.details().compilerIsSnapshot() ? major - 1 : major);
  }

  private String codeName() {
    return ProfileNaming.nameByContents(code, code.details().fileExtension());
  }

  /**
   * Brings the files beside the profile in line with what it now holds.
   *
   * @param checksCode whether to read a code object that is there, and not just trust its size
   */
  void writeSideFiles(Tally tally, boolean checksCode) throws IOException {
    // The code may have been put away, and is seldom needed.
    CodeProfile contents = contents(tally, new byte[0]);
    Optional<long[]> uniform = contents.uniformForSideFile();
    Path uniformFile = UniformCountsFile.pathFor(path);
    if (uniform.isPresent()) {
      AtomicFile.write(uniformFile, channel -> UniformCountsFile.write(uniform.get(), channel));
    } else {
      Files.deleteIfExists(uniformFile);
    }
    AtomicFile.write(ProfileInfo.pathFor(path), contents.info()::write);
    Path codeFile = path.resolveSibling(codeName());
    if (format.savesCode() && !isSaved(codeFile, checksCode)) {
      AtomicFile.write(codeFile, channel -> Channels.newOutputStream(channel).write(code.bytes()));
    }
  }

  private boolean isSaved(Path file, boolean checksCode) throws IOException {
    if (!Files.isRegularFile(file) || Files.size(file) != code.size()) {
      return false;
    }
    return !checksCode || !Files.isReadable(file) || code.hasContents(Files.readAllBytes(file));
  }
}
