package dev.offloadprof.format;

import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.RawShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads raw profiles of versions 10 and 11. */
public final class RawProfileReader {
  private RawProfileReader() {}

  /**
   * The profiles that lie end to end in a file; none if it is empty. Profiled values, which devices
   * do not have, are passed over, and side files are not read.
   */
  public static List<RawProfile> read(Path file) throws IOException {
    try {
      List<RawProfile> profiles = new ArrayList<>();
      Input in = new Input(Input.load(file));
      while (profiles.isEmpty() ? in.remaining() > 0 : in.skipZeros()) {
        profiles.add(readOne(in));
      }
      return profiles;
    } catch (ProfileFormatException e) {
      throw e.in(file);
    }
  }

  private static RawProfile readOne(Input in) throws ProfileFormatException {
    RawSections raw = RawSections.read(in);
    RawShape shape = new RawShape(raw, in.heap());
    in.heap().spend(raw.names().limit(), 1, "the names");
    for (RawFunction function : shape.functions()) {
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
        shape.functions(),
        RawSections.copy(raw.names()),
        ids.isEmpty() ? new byte[0] : ids.getFirst(),
        raw.waveSize(),
        shape.slots(),
        counters,
        uniform,
        bitmap);
  }
}
