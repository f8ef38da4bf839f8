package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.internal.container.EmbeddedImages;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.internal.settings.FilePattern;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The parsers of the project, as the fuzzer calls them. */
enum FuzzTarget {
  ELF,
  BUNDLE,
  PTX,
  FAT_BINARY,
  PTX_REWRITER,
  COUNTER_MAP,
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
   * Whether the fuzzer is told the operands of each comparison. That costs a native call each,
   * which slows a decompressor tenfold; what the containers hold has targets of its own.
   */
  boolean tracesComparisons() {
    return this != BUNDLE && this != FAT_BINARY;
  }

  /**
   * Returns why the input is refused, if it is. Anything thrown is a finding.
   *
   * @param scratch a file that this may overwrite
   */
  Optional<String> refusal(byte[] input, Path scratch) throws IOException {
    return Parsers.refusal(
        () -> {
          switch (this) {
            case ELF, BUNDLE, PTX, FAT_BINARY -> readImage(input);
            case PTX_REWRITER -> Rewriting.rewrite(input);
            case COUNTER_MAP -> Rewriting.readCounterMap(input);
            case RAW_PROFILE -> readRawProfile(overwrite(scratch, input));
            case INDEXED_PROFILE -> merge(overwrite(scratch, input));
            case TEXT_PROFILE -> readText(overwrite(scratch, input));
            case SIDE_FILE -> readSideFile(overwrite(scratch, input));
            case COVERAGE_MAPPING -> readCoverage(input);
            case FILE_PATTERN -> expandPattern(new String(input, UTF_8));
          }
        });
  }

  /** Without emptying it first, after which ext4 would write each version to the disk. */
  private static Path overwrite(Path file, byte[] contents) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
      for (ByteBuffer rest = ByteBuffer.wrap(contents); rest.hasRemaining(); ) {
        channel.write(rest);
      }
      channel.truncate(contents.length);
    }
    return file;
  }

  /** A refusal on one of the side paths must not keep the input from the others. */
  private static void readImage(byte[] input) throws IOException {
    Parsers.refusal(
        () ->
            Images.read(
                (address, into, offset, length) -> copy(input, address, into, offset, length), 0));
    Parsers.refusal(() -> EmbeddedImages.in(Bytes.of(input)));
    Image image = Images.parse(input);
    // Only one, since each choice decompresses the image again.
    Parsers.refusal(() -> image.select(DEVICES.get(input.length % DEVICES.size())));
    Parsers.codeObjects(image.codeObjects());
  }

  private static int copy(byte[] memory, long address, byte[] into, int offset, int length) {
    if (address < 0 || address >= memory.length) {
      return 0;
    }
    int count = (int) Math.min(length, memory.length - address);
    System.arraycopy(memory, (int) address, into, offset, count);
    return count;
  }

  private static void readRawProfile(Path file) throws IOException {
    Parsers.refusal(() -> Parsers.rawProfiles(file));
    merge(file);
  }

  private static void readText(Path file) throws IOException {
    Parsers.refusal(() -> ProfileInput.readList(file));
    merge(file);
  }

  private static void merge(Path file) throws IOException {
    Parsers.write(Parsers.merge(file, 1, 3));
  }

  private static void readSideFile(Path file) throws IOException {
    if (Parsers.refusal(() -> UniformCountsFile.read(file)).isPresent()) {
      Parsers.info(file);
    }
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

  private static void readCoverage(byte[] input) throws IOException {
    if (input.length < 4) {
      return;
    }
    int names = Math.min(input.length, 4 + ByteBuffer.wrap(input).getChar(0));
    int covfun = Math.min(input.length, names + ByteBuffer.wrap(input).getChar(2));
    Parsers.coverage(
        new CoverageSections(
            Arrays.copyOfRange(input, 4, names),
            Arrays.copyOfRange(input, covfun, input.length),
            Arrays.copyOfRange(input, names, covfun)));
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
}
