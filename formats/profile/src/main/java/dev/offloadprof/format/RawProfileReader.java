package dev.offloadprof.format;

import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.RawShape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads raw profiles of versions 8 to 11. */
public final class RawProfileReader {
  private static final int HEADER_AND_ID_BYTES = 1024;

  private RawProfileReader() {}

  /**
   * The profiles that lie end to end in a file; none if it is empty. Profiled values, which devices
   * do not have, are passed over, and side files are not read.
   */
  public static List<RawProfile> read(Path file) throws IOException {
    try {
      return readAll(Input.load(file));
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e).in(file);
    }
  }

  /** The same for a file's contents. */
  public static List<RawProfile> read(byte[] contents) throws IOException {
    try {
      return readAll(ByteBuffer.wrap(contents));
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e);
    }
  }

  private static List<RawProfile> readAll(ByteBuffer contents) throws IOException {
    List<RawProfile> profiles = new ArrayList<>();
    Input in = new Input(contents);
    while (profiles.isEmpty() ? in.remaining() > 0 : in.skipZeros()) {
      profiles.add(readOne(in));
    }
    return profiles;
  }

  /**
   * The binary id of a file's first profile, without decoding the rest. It has no bytes if the
   * profile has none, and is absent if the file cannot be read as a raw profile.
   */
  public static Optional<byte[]> binaryIdOf(Path file) {
    try (InputStream stream = Files.newInputStream(file)) {
      Input in = new Input(ByteBuffer.wrap(stream.readNBytes(HEADER_AND_ID_BYTES)));
      if (in.u64("the header") != RawLayout.MAGIC) {
        return Optional.empty();
      }
      RawLayout layout =
          RawLayout.ofVersion(in.u64("the header") & ~ProfileFlags.MASK).orElse(null);
      if (layout == null) {
        return Optional.empty();
      }
      boolean hasIds = in.u64("the header") != 0;
      in.seek(layout.headerSize(), "the header");
      return Optional.of(in.bytes(hasIds ? in.u64("a binary id") : 0, "a binary id"));
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  private static RawProfile readOne(Input in) throws IOException {
    RawSections raw = RawSections.read(in);
    RawShape shape = new RawShape(raw, in.heap());
    in.heap().spend(raw.names().limit(), 1, "the names");
    List<RawFunction> functions = RawFunction.readAll(raw.layout().version(), raw.records());
    for (RawFunction function : functions) {
      if (!function.valueSites().isEmpty()) {
        in.skip(in.u32("the value data") - Integer.BYTES, 1, "the value data");
      }
    }
    long[] counters = new long[shape.cellCount()];
    shape.readCounters(raw.counters(), counters);
    long[] uniform = null;
    if (shape.hasUniform()) {
      uniform = new long[counters.length];
      shape.readUniform(raw.uniform(), uniform);
    }
    byte[] bitmap = new byte[shape.bitmapSize()];
    shape.readBitmap(raw.bitmap(), bitmap);
    List<byte[]> ids = RawSections.splitBinaryIds(in.over(raw.binaryIds()));
    return new RawProfile(
        raw.layout().version(),
        raw.flags(),
        functions,
        RawSections.copy(raw.names()),
        ids.isEmpty() ? new byte[0] : ids.get(0),
        raw.waveSize(),
        shape.slots(),
        counters,
        uniform,
        bitmap);
  }
}
