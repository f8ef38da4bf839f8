package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** One thread's share of a merge: tells each file's format, and adds it to the sum of its kind. */
final class InputReader {
  private static final long MEMPROF_MAGIC = 0xff6d70726f667281L;
  private static final int ELF_MAGIC = 0x464c457f;
  private static final int PAGE_BYTES = 4096;

  private final ByteBuffer buffer;
  private final boolean withWaves;
  private final LongFunction<KindSum> sumFor;
  private final RawFileAdder rawFiles;

  InputReader(
      int bufferSize, SlotFolding folding, boolean withWaves, LongFunction<KindSum> sumFor) {
    // On some processors the kernel copies into an unaligned buffer three times as slowly.
    buffer = ByteBuffer.allocateDirect(bufferSize + 2 * PAGE_BYTES).alignedSlice(PAGE_BYTES);
    this.withWaves = withWaves;
    this.sumFor = sumFor;
    rawFiles =
        new RawFileAdder(
            folding,
            part -> sumFor.apply(part.flags()).partFor(part.symbols().binaryIds).add(part));
  }

  /** Adds the whole file, or throws and adds none of it. */
  void read(ProfileInput input, int position, Consumer<String> warnings) throws IOException {
    ByteBuffer bytes = Input.load(input.path(), buffer);
    long magic = bytes.limit() < Long.BYTES ? 0 : bytes.getLong(0);
    if (bytes.limit() == 0) {
      // LLVM's runtime leaves one behind when its process is killed.
      warnings.accept(input.path() + ": the file is empty, and is left out");
    } else if (RawSections.isRaw(magic)) {
      addRaw(input, position, bytes, readSideFile(input.path(), warnings));
    } else if (magic == IndexedProfileWriter.MAGIC) {
      IndexedProfileReader reader = new IndexedProfileReader(bytes);
      for (ProfilePart part : reader.read()) {
        add(input, position, part, OptionalInt.of(reader.version()));
      }
    } else if (magic == MEMPROF_MAGIC) {
      throw ProfilePart.cannotCarry("a memory profile (MemProf)");
    } else if ((int) magic == ELF_MAGIC) {
      throw new MalformedException(
          TextProfileReader.FOREIGN
              + ", but an ELF file. A report takes code objects with --object.");
    } else if (isSideFile(input.path().toString())) {
      throw new MalformedException(
          "a side file, which is read with its profile. Name only the profile, or its folder.");
    } else {
      ProfilePart text = TextProfileReader.read(bytes);
      if (text.functions().isEmpty() && text.flags() == 0) {
        warnings.accept(
            input.path() + ": the file has only blank lines and comments, and is left out");
      } else {
        add(input, position, text, OptionalInt.empty());
      }
    }
  }

  private static boolean isSideFile(String name) {
    return name.endsWith(".profraw.info") || name.endsWith(".unifcnts");
  }

  void finish() {
    rawFiles.flush();
  }

  private void addRaw(
      ProfileInput input, int position, ByteBuffer bytes, Optional<ProfileInfo> info)
      throws IOException {
    Optional<ProfileInfo> facts = info.map(ProfileInfo::withoutWaves);
    for (RawFileAdder.Checked profile : rawFiles.add(input, position, bytes, info)) {
      int version = profile.raw().layout().version();
      sumFor
          .apply(profile.raw().flags())
          .partFor(profile.ids())
          .addSource(
              position,
              RawSources.describe(input.path(), facts, version, profile.program().hashes));
    }
  }

  private void add(ProfileInput input, int position, ProfilePart part, OptionalInt version) {
    for (FunctionProfile function : part.functions()) {
      function.firstInput = position;
      function.scale(input.weight());
    }
    ProfileSum sum = sumFor.apply(part.flags()).partFor(part.symbols().binaryIds);
    sum.add(part);
    sum.addSource(position, new Provenance.Source(input.path(), Optional.empty(), version));
  }

  private Optional<ProfileInfo> readSideFile(Path profile, Consumer<String> warnings) {
    Path file = ProfileInfo.pathFor(profile);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      return Optional.of(withWaves ? ProfileInfo.read(file) : ProfileInfo.readWithoutWaves(file));
    } catch (IOException e) {
      warnings.accept(FileErrors.describe(e) + "; the profile is read without this side file");
      return Optional.empty();
    }
  }
}
