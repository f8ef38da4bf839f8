package dev.offloadprof.format;

import dev.offloadprof.format.internal.AddingChannel;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.Output;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawLayout.Field;
import dev.offloadprof.format.internal.RawLayout.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.util.EnumMap;
import java.util.Map;

/** Writes a raw profile as a program would whose sections lay in memory as they do in the file. */
public final class RawProfileWriter {
  private static final long[] NO_COUNTERS = {};

  private final RawProfile profile;
  private final RawLayout layout;
  private final Output out;
  private final long[] uniform;
  private final int counterBytes;
  private final long countersSize;
  private final long countersDelta;
  private final long bitmapDelta;
  private final long uniformDelta;

  private RawProfileWriter(RawProfile profile, WritableByteChannel channel) {
    this.profile = profile;
    layout = profile.layout();
    out = new Output(channel);
    counterBytes = ProfileFlags.counterBytes(profile.flags());
    long[] measured = profile.uniform();
    boolean fits = layout.has(Field.UNIFORM_POINTER) && counterBytes == Long.BYTES;
    uniform = measured != null && fits ? measured : NO_COUNTERS;
    countersSize = (long) profile.counters().length * counterBytes;
    countersDelta = (long) profile.functions().size() * layout.recordSize();
    bitmapDelta = countersDelta + Output.padded(countersSize);
    uniformDelta = bitmapDelta + Output.padded(profile.bitmap().length);
  }

  /**
   * Writes the profile and leaves the channel open. Only version 11 has a place for uniform
   * counters: otherwise they go in a {@link UniformCountsFile}.
   */
  public static void write(RawProfile profile, WritableByteChannel channel) throws IOException {
    new RawProfileWriter(profile, channel).write();
  }

  /**
   * Writes the sum of a profile and a file, without holding the file in memory. The file must be
   * what {@link #write} makes of the same profile with other counts, which are not byte coverage.
   *
   * @throws ProfileFormatException if it is not; a part of the sum may have been written by then
   */
  public static void writeSum(RawProfile profile, FileChannel file, WritableByteChannel channel)
      throws IOException {
    try (AddingChannel adding = new AddingChannel(file, channel)) {
      RawProfileWriter writer = new RawProfileWriter(profile, adding);
      writer.nameCounts(adding);
      writer.write();
      adding.requireEndOfFile();
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e);
    }
  }

  private void nameCounts(AddingChannel adding) {
    if (counterBytes == Long.BYTES) {
      long records = layout.headerSize() + binaryIdsSize();
      adding.addWords(records + countersDelta, countersSize);
      adding.joinBits(records + bitmapDelta, Output.padded(profile.bitmap().length));
      adding.addWords(records + uniformDelta, (long) uniform.length * Long.BYTES);
    }
  }

  private long binaryIdsSize() {
    int idSize = profile.binaryId().length;
    return idSize == 0 ? 0 : Long.BYTES + Output.padded(idSize);
  }

  private void write() throws IOException {
    writeHeader();
    if (profile.binaryId().length > 0) {
      out.u64(profile.binaryId().length);
      writePadded(profile.binaryId());
    }
    writeRecords();
    writeCounters();
    writePadded(profile.bitmap());
    out.longs(uniform);
    writePadded(profile.names());
    for (RawFunction function : profile.functions()) {
      if (!function.valueSites().isEmpty()) {
        writeEmptyValueData(function.valueSites());
      }
    }
    out.flush();
  }

  private void writeHeader() throws IOException {
    Map<Header, Long> header = new EnumMap<>(Header.class);
    header.put(Header.MAGIC, RawLayout.MAGIC);
    header.put(Header.VERSION, profile.flags() | profile.version());
    header.put(Header.BINARY_IDS_SIZE, binaryIdsSize());
    header.put(Header.FUNCTION_COUNT, (long) profile.functions().size());
    header.put(Header.COUNTER_COUNT, (long) profile.counters().length);
    header.put(Header.PADDING_AFTER_COUNTERS, (long) Output.padding(countersSize));
    header.put(Header.BITMAP_SIZE, (long) profile.bitmap().length);
    header.put(Header.PADDING_AFTER_BITMAP, (long) Output.padding(profile.bitmap().length));
    header.put(Header.UNIFORM_COUNT, (long) uniform.length);
    header.put(Header.UNIFORM_DELTA, uniform.length == 0 ? 0 : uniformDelta);
    header.put(Header.NAMES_SIZE, (long) profile.names().length);
    header.put(Header.COUNTERS_DELTA, countersDelta);
    header.put(Header.BITMAP_DELTA, bitmapDelta);
    header.put(
        Header.LAST_VALUE_KIND, ValueSites.KINDS - (layout.has(Field.VTABLE_SITES) ? 1L : 2L));
    layout.putHeader(out.reserve(layout.headerSize()), header);
  }

  private void writeRecords() throws IOException {
    long record = 0;
    long counter = 0;
    long bitmapByte = 0;
    for (RawFunction function : profile.functions()) {
      ByteBuffer buffer = out.reserve(layout.recordSize());
      int at = buffer.position();
      layout.put(buffer, at, Field.NAME_REF, function.nameRef());
      layout.put(buffer, at, Field.HASH, function.hash());
      layout.put(
          buffer, at, Field.COUNTER_POINTER, countersDelta + counter * counterBytes - record);
      layout.put(
          buffer,
          at,
          Field.UNIFORM_POINTER,
          uniform.length == 0 ? 0 : uniformDelta + counter * Long.BYTES - record);
      layout.put(
          buffer,
          at,
          Field.BITMAP_POINTER,
          function.bitmapByteCount() == 0 ? 0 : bitmapDelta + bitmapByte - record);
      layout.put(buffer, at, Field.FUNCTION_POINTER, 0);
      layout.put(buffer, at, Field.VALUES_POINTER, 0);
      layout.put(buffer, at, Field.COUNTER_COUNT, function.counterCount());
      layout.put(buffer, at, Field.INDIRECT_CALL_SITES, function.valueSites().indirectCalls());
      layout.put(buffer, at, Field.MEMORY_SIZE_SITES, function.valueSites().memorySizes());
      layout.put(buffer, at, Field.VTABLE_SITES, function.valueSites().vtables());
      layout.put(buffer, at, Field.SLOTS_MINUS_ONE, profile.slots() - 1);
      layout.put(buffer, at, Field.WAVE_SIZE, profile.waveSize());
      layout.put(buffer, at, Field.BITMAP_BYTE_COUNT, function.bitmapByteCount());
      layout.put(buffer, at, Field.PADDING, 0);
      buffer.position(at + layout.recordSize());
      record += layout.recordSize();
      counter += (long) function.counterCount() * profile.slots();
      bitmapByte += function.bitmapByteCount();
    }
  }

  private void writeCounters() throws IOException {
    if (counterBytes == Long.BYTES) {
      out.longs(profile.counters());
      return;
    }
    for (long covered : profile.counters()) {
      out.u8(covered == 0 ? 0xff : 0);
    }
    out.pad(countersSize);
  }

  /** A reader expects an entry for each site that a record declares. */
  private void writeEmptyValueData(ValueSites sites) throws IOException {
    long size = 2 * Integer.BYTES;
    int kinds = 0;
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      if (sites.ofKind(kind) > 0) {
        size += 2 * Integer.BYTES + Output.padded(sites.ofKind(kind));
        kinds++;
      }
    }
    out.u32((int) size);
    out.u32(kinds);
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      if (sites.ofKind(kind) > 0) {
        out.u32(kind);
        out.u32(sites.ofKind(kind));
        writePadded(new byte[sites.ofKind(kind)]);
      }
    }
  }

  private void writePadded(byte[] bytes) throws IOException {
    out.bytes(bytes);
    out.pad(bytes.length);
  }
}
