package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Images;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.coverage.CoverageMappingReader;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.TextProfileWriter;
import dev.offloadprof.internal.settings.FilePattern;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** The parsers of the project. Each may refuse an input only with its module's own exception. */
enum FuzzTarget {
  ELF,
  BUNDLE,
  PTX,
  FAT_BINARY,
  RAW_PROFILE,
  INDEXED_PROFILE,
  TEXT_PROFILE,
  SIDE_FILE,
  COVERAGE_MAPPING,
  FILE_PATTERN;

  private static final List<String> DEVICES = List.of("gfx1100", "gfx942:sramecc+:xnack-", "sm_90");

  String folderName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static FuzzTarget named(String folderName) {
    return valueOf(folderName.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  /**
   * Returns why the input is refused, if it is. Anything thrown is a finding.
   *
   * @param scratch a file that this may overwrite
   */
  Optional<String> refusal(byte[] input, Path scratch) throws IOException {
    try {
      switch (this) {
        case ELF, BUNDLE, PTX, FAT_BINARY -> readImage(input);
        case RAW_PROFILE -> readRawProfile(Files.write(scratch, input));
        case INDEXED_PROFILE, TEXT_PROFILE -> merge(Files.write(scratch, input));
        case SIDE_FILE -> ProfileInfo.read(Files.write(scratch, input)).write(nowhere());
        case COVERAGE_MAPPING -> readCoverage(input);
        case FILE_PATTERN -> expandPattern(new String(input, UTF_8));
      }
      return Optional.empty();
    } catch (CodeObjectException | ProfileFormatException refused) {
      return Optional.of(Objects.requireNonNull(refused.getMessage()));
    }
  }

  private static void readImage(byte[] input) throws IOException {
    try {
      Images.read((address, into, offset, length) -> copy(input, address, into, offset, length), 0);
    } catch (CodeObjectException refused) {
      // What follows may still accept it: an image whose length is known needs no measuring.
    }
    Image image = Image.parse(input);
    for (CodeObject code : image.codeObjects()) {
      code.bytes();
      code.buildId();
      code.compilerMajorVersion();
      code.coverage();
      Optional<Instrumentation> profile = code.instrumentation();
      if (profile.isPresent()) {
        ProfileNames.decode(profile.get().names());
      }
    }
    for (String device : DEVICES) {
      try {
        image.select(device);
      } catch (CodeObjectException noneFits) {
        // No image has code for all three.
      }
    }
  }

  private static int copy(byte[] memory, long address, byte[] into, int offset, int length) {
    if (address < 0 || address >= memory.length) {
      return 0;
    }
    int count = (int) Math.min(length, memory.length - address);
    System.arraycopy(memory, (int) address, into, offset, count);
    return count;
  }

  /** The runtime and the merger each have a reader of their own. */
  private static void readRawProfile(Path file) throws IOException {
    try {
      for (RawProfile profile : RawProfileReader.read(file)) {
        RawProfileWriter.write(profile, nowhere());
      }
    } catch (ProfileFormatException refused) {
      // The merger is asked below, and its answer is the target's.
    }
    merge(file);
  }

  private static void merge(Path file) throws IOException {
    List<ProfileInput> twice = List.of(ProfileInput.of(file), new ProfileInput(file, 3));
    MergedProfile merged = new ProfileMerger(_ -> {}).threads(1).merge(twice);
    IndexedProfileWriter.write(merged, 14, nowhere(), _ -> {});
    TextProfileWriter.write(merged, nowhere(), _ -> {});
  }

  /** The lengths of the first two sections, then all three. */
  static byte[] coverageInput(CoverageSections sections) {
    return ByteBuffer.allocate(
            4 + sections.covmap().length + sections.names().length + sections.covfun().length)
        .putChar((char) sections.covmap().length)
        .putChar((char) sections.names().length)
        .put(sections.covmap())
        .put(sections.names())
        .put(sections.covfun())
        .array();
  }

  private static void readCoverage(byte[] input) throws ProfileFormatException {
    if (input.length < 4) {
      return;
    }
    int names = Math.min(input.length, 4 + ByteBuffer.wrap(input).getChar(0));
    int covfun = Math.min(input.length, names + ByteBuffer.wrap(input).getChar(2));
    CoverageMappingReader.read(
        Arrays.copyOfRange(input, 4, names),
        Arrays.copyOfRange(input, covfun, input.length),
        ProfileNames.decode(Arrays.copyOfRange(input, names, covfun)));
  }

  private static void expandPattern(String text) {
    Optional<FilePattern> pattern = FilePattern.parse(text);
    if (pattern.isPresent()
        && pattern
            .get()
            .expand(new FilePattern.Values(42, "host", "/tmp", -1, "ab"))
            .endsWith("/")) {
      throw new AssertionError("A pattern that was accepted names no file: " + text);
    }
  }

  private static WritableByteChannel nowhere() {
    return Channels.newChannel(OutputStream.nullOutputStream());
  }
}
