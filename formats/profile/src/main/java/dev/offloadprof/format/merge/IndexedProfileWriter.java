package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.NamesSection;
import dev.offloadprof.format.internal.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Writes the indexed profiles that {@code clang -fprofile-use} and llvm-cov read. */
public final class IndexedProfileWriter {
  static final long MAGIC = 0x8169666f72706cffL;
  static final long MD5 = 0;

  /** "OFPPARTS". It starts {@link MergedProfile#parts}, behind all that LLVM's tools read. */
  static final long PARTS_MAGIC = 0x535452415050464fL;

  /** Without the word for the vtable names. */
  private static final int HEADER_WORDS = 8;

  private static final ValueProfile NO_VALUES = new ValueProfile();

  private final MergedProfile profile;
  private final int version;
  private final Output out;

  /** The hash table's buckets; in each, its names; for each, its functions. */
  private final List<List<List<FunctionProfile>>> buckets = new ArrayList<>();

  private int nameCount;

  private IndexedProfileWriter(MergedProfile profile, int version, WritableByteChannel channel) {
    this.profile = profile;
    this.version = version;
    out = new Output(channel);
  }

  public static boolean supports(int version) {
    return version >= IndexedVersions.OLDEST && version <= IndexedVersions.WITH_UNIFORMITY;
  }

  /** Writes the profile, leaves the channel open, and warns of what the version cannot say. */
  public static void write(
      MergedProfile profile, int version, WritableByteChannel channel, Consumer<String> warnings)
      throws IOException {
    if (!supports(version)) {
      throw new IllegalArgumentException("the indexed version must be 10 to 14");
    }
    if (version < IndexedVersions.WITH_VTABLES
        && ProfileFlags.has(profile.flags(), ProfileFlags.LOOP_ENTRIES)) {
      throw new ProfileFormatException(
          "indexed version "
              + version
              + " cannot carry counters at loop entries; write 12 or later");
    }
    new IndexedProfileWriter(profile, version, channel).write();
    if (profile.parts().size() > 1) {
      writeParts(profile.parts(), version, channel);
    }
    warnOfLosses(profile, version, warnings);
  }

  private static void warnOfLosses(MergedProfile profile, int version, Consumer<String> warnings) {
    if (version < IndexedVersions.WITH_UNIFORMITY
        && profile.hasUniformity()
        && !isOfOlderCompilers(profile)) {
      warnings.accept(
          "uniformity is left out, since only indexed version 14 (clang 23) has a place for it");
    }
    if (version < IndexedVersions.WITH_BITMAPS
        && profile.functions().stream().anyMatch(each -> each.bitmap().length > 0)) {
      warnings.accept("MC/DC is left out, since only indexed version 11 and later have it");
    }
    if (version < IndexedVersions.WITH_VTABLES
        && profile.functions().stream()
            .anyMatch(each -> each.values != null && each.values.hasVtables())) {
      warnings.accept("vtables are left out, since only indexed version 12 and later have them");
    }
  }

  /** Their users have no version to turn to, so a warning would only nag. */
  private static boolean isOfOlderCompilers(MergedProfile profile) {
    return profile.provenance().sources().stream()
        .allMatch(
            source ->
                source.info().stream()
                    .flatMapToInt(info -> info.indexedVersion().stream())
                    .anyMatch(own -> own < IndexedVersions.WITH_UNIFORMITY));
  }

  private static void writeParts(
      List<MergedProfile> parts, int version, WritableByteChannel channel) throws IOException {
    Output out = new Output(channel);
    out.u64(PARTS_MAGIC);
    out.u64(parts.size());
    for (MergedProfile part : parts) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      new IndexedProfileWriter(part, version, Channels.newChannel(bytes)).write();
      out.u64(bytes.size());
      out.bytes(bytes.toByteArray());
    }
    out.flush();
  }

  private void write() throws IOException {
    fillBuckets();
    long[] summary = summary(false);
    long[] contextSummary =
        ProfileFlags.has(profile.flags(), ProfileFlags.CONTEXT_SENSITIVE)
            ? summary(true)
            : new long[0];

    boolean hasVtables = version >= IndexedVersions.WITH_VTABLES;
    long position =
        (long) (HEADER_WORDS + (hasVtables ? 1 : 0) + summary.length + contextSummary.length)
            * Long.BYTES;
    long[] bucketOffsets = new long[buckets.size()];
    for (int i = 0; i < bucketOffsets.length; i++) {
      if (!buckets.get(i).isEmpty()) {
        bucketOffsets[i] = position;
        position += bucketSize(buckets.get(i));
      }
    }
    long table = Output.padded(position);
    long binaryIds = table + (2L + buckets.size()) * Long.BYTES;
    long binaryIdsSize =
        profile.symbols.binaryIds.stream()
            .mapToLong(id -> Long.BYTES + Output.padded(id.length))
            .sum();

    out.longs(new long[] {MAGIC, profile.flags() | version, 0, MD5, table, 0, binaryIds, 0});
    if (hasVtables) {
      out.u64(binaryIds + Long.BYTES + binaryIdsSize);
    }
    out.longs(summary);
    out.longs(contextSummary);
    for (List<List<FunctionProfile>> bucket : buckets) {
      writeBucket(bucket);
    }
    out.pad(position);
    out.u64(buckets.size());
    out.u64(nameCount);
    out.longs(bucketOffsets);
    out.u64(binaryIdsSize);
    for (byte[] id : profile.symbols.binaryIds) {
      writePacked(id);
    }
    if (hasVtables) {
      writePacked(
          NamesSection.encode(new TreeSet<>(profile.symbols.vtableNames.values()), ISO_8859_1));
    }
    out.flush();
  }

  private long[] summary(boolean contextSensitive) {
    return ProfileSummary.of(
        profile.functions().stream()
            .filter(f -> !f.isPseudo() && f.isContextSensitive() == contextSensitive)
            .toList());
  }

  /** A power of two of buckets, at most three quarters full. */
  private void fillBuckets() {
    List<FunctionProfile> functions = profile.functions();
    int bucketCount = 2 * Integer.highestOneBit(functions.size() * 4 / 3 + 1);
    for (int i = 0; i < bucketCount; i++) {
      buckets.add(new ArrayList<>());
    }
    for (int start = 0, end = 0; start < functions.size(); start = end, nameCount++) {
      long nameRef = functions.get(start).nameRef();
      while (end < functions.size() && functions.get(end).nameRef() == nameRef) {
        end++;
      }
      buckets.get((int) (nameRef & (bucketCount - 1))).add(functions.subList(start, end));
    }
  }

  private long bucketSize(List<List<FunctionProfile>> bucket) {
    long size = Character.BYTES;
    for (List<FunctionProfile> ofOneName : bucket) {
      size += 3 * Long.BYTES + ofOneName.get(0).symbol.length() + dataSize(ofOneName);
    }
    return size;
  }

  private void writeBucket(List<List<FunctionProfile>> bucket) throws IOException {
    if (!bucket.isEmpty()) {
      out.reserve(Character.BYTES).putChar((char) bucket.size());
    }
    for (List<FunctionProfile> ofOneName : bucket) {
      FunctionProfile first = ofOneName.get(0);
      out.u64(first.nameRef());
      out.u64(first.symbol.length());
      out.u64(dataSize(ofOneName));
      out.bytes(first.symbol.getBytes(ISO_8859_1));
      for (FunctionProfile function : ofOneName) {
        writeFunction(function);
      }
    }
  }

  private long dataSize(List<FunctionProfile> functions) {
    long size = 0;
    for (FunctionProfile function : functions) {
      int counters = function.counts().length;
      size += (2L + counters) * Long.BYTES + values(function).binarySize();
      if (version >= IndexedVersions.WITH_UNIFORMITY) {
        size += Output.padded(function.bitmap().length) + 2 * Long.BYTES;
        size += function.hasUniformity() ? Output.padded((counters + 7) / 8) : 0;
      } else if (version >= IndexedVersions.WITH_BITMAPS) {
        size += (1L + function.bitmap().length) * Long.BYTES;
      }
    }
    return size;
  }

  private void writeFunction(FunctionProfile function) throws IOException {
    out.u64(function.hash());
    out.u64(function.counts().length);
    out.longs(function.counts());
    if (version >= IndexedVersions.WITH_UNIFORMITY) {
      writePacked(function.bitmap());
      writePacked(function.uniformityBits());
    } else if (version >= IndexedVersions.WITH_BITMAPS) {
      out.u64(function.bitmap().length);
      for (byte bits : function.bitmap()) {
        out.u64(Byte.toUnsignedLong(bits));
      }
    }
    values(function).write(out);
  }

  private void writePacked(byte[] bytes) throws IOException {
    out.u64(bytes.length);
    out.bytes(bytes);
    out.pad(bytes.length);
  }

  private ValueProfile values(FunctionProfile function) {
    ValueProfile values = function.values == null ? NO_VALUES : function.values;
    return version < IndexedVersions.WITH_VTABLES && values.hasVtables()
        ? values.withoutVtables()
        : values;
  }
}
