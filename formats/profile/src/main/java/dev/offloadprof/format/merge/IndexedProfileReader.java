package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.NamesSection;
import dev.offloadprof.format.internal.ProfileLimits;
import dev.offloadprof.format.internal.RawSections;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Reads indexed profiles from front to back; the hash table serves only look-ups by name. */
final class IndexedProfileReader {
  private static final String HEADER = "the header";
  private static final String PART = "the part of a code object";
  private static final String RECORD = "a function's record";

  private final Input in;
  private final int version;
  private final long flags;
  private final List<FunctionProfile> functions = new ArrayList<>();

  IndexedProfileReader(ByteBuffer bytes) throws MalformedException {
    this(new Input(bytes));
  }

  private IndexedProfileReader(Input in) throws MalformedException {
    this.in = in;
    in.skip(1, Long.BYTES, HEADER);
    long versionWord = in.u64(HEADER);
    flags = versionWord & ProfileFlags.MASK;
    version = (int) versionWord;
    if (!IndexedProfileWriter.supports(version)) {
      throw new MalformedException(
          "indexed profile version "
              + Integer.toUnsignedString(version)
              + " is not supported, only 10 to 14; convert it with llvm-profdata merge --text");
    }
    ProfilePart.checkCarried(flags);
  }

  int version() {
    return version;
  }

  /** The parts that follow the sum or, if there are none, the sum. */
  List<ProfilePart> read() throws MalformedException {
    ProfilePart sum = readOne();
    if (!in.skipZeros()
        || in.remaining() < Long.BYTES
        || in.u64(PART) != IndexedProfileWriter.PARTS_MAGIC) {
      return List.of(sum);
    }
    List<ProfilePart> parts = new ArrayList<>();
    for (long left = in.u64(PART); left != 0; left--) {
      IndexedProfileReader part =
          new IndexedProfileReader(in.over(in.slice(in.u64(PART), 1, PART)));
      if (part.flags != flags) {
        throw new MalformedException("damaged: " + PART + " is of another kind");
      }
      parts.add(part.readOne());
    }
    return parts.isEmpty() ? List.of(sum) : parts;
  }

  private ProfilePart readOne() throws MalformedException {
    in.skip(1, Long.BYTES, HEADER);
    if (in.u64(HEADER) != IndexedProfileWriter.MD5) {
      throw new MalformedException("damaged: its names are not keyed by MD5");
    }
    long table = in.u64(HEADER);
    in.skip(1, Long.BYTES, HEADER); // MemProf
    long binaryIds = in.u64(HEADER);
    in.skip(1, Long.BYTES, HEADER); // temporal traces
    long vtableNames = version >= IndexedVersions.WITH_VTABLES ? in.u64(HEADER) : 0;
    skipSummary();
    if (ProfileFlags.has(flags, ProfileFlags.CONTEXT_SENSITIVE)) {
      skipSummary();
    }
    Input buckets = in.over(in.slice(table - in.position(), 1, "the records"));
    long bucketCount = in.u64("the hash table");
    long nameCount = in.u64("the hash table");
    in.skip(bucketCount, Long.BYTES, "the hash table");
    Symbols symbols = readSymbols(binaryIds, vtableNames);
    ProfileLimits.checkFunctions(nameCount);
    while (nameCount > 0) {
      for (int left = buckets.u16(RECORD); left > 0; left--, nameCount--) {
        readName(buckets);
      }
    }
    if (nameCount != 0 || buckets.remaining() >= Long.BYTES) {
      throw new MalformedException("damaged: its hash table and its records disagree");
    }
    return new ProfilePart(flags, functions, symbols);
  }

  private void skipSummary() throws MalformedException {
    long fields = in.u64("the summary");
    long cutoffs = in.u64("the summary");
    in.skip(fields, Long.BYTES, "the summary");
    in.skip(cutoffs, 3 * Long.BYTES, "the summary");
  }

  private Symbols readSymbols(long binaryIds, long vtableNames) throws MalformedException {
    Symbols symbols = new Symbols();
    in.seek(binaryIds, "the binary ids");
    symbols.binaryIds.addAll(
        RawSections.splitBinaryIds(
            in.over(in.slice(in.u64("the binary ids"), 1, "the binary ids"))));
    if (version >= IndexedVersions.WITH_VTABLES) {
      in.seek(vtableNames, "the vtable names");
      byte[] names = in.bytes(in.u64("the vtable names"), "the vtable names");
      symbols.vtableNames.putAll(NamesSection.decode(names, ISO_8859_1, in.heap()));
    }
    return symbols;
  }

  private void readName(Input bucket) throws MalformedException {
    long nameRef = bucket.u64(RECORD);
    long nameSize = bucket.u64(RECORD);
    long dataSize = bucket.u64(RECORD);
    byte[] name = bucket.bytes(nameSize, RECORD);
    if (name.length == 0 || ProfileNames.nameRef(name) != nameRef) {
      throw new MalformedException("damaged: a function's name does not match its key");
    }
    String symbol = new String(name, ISO_8859_1);
    for (Input data = bucket.over(bucket.slice(dataSize, 1, RECORD)); data.remaining() > 0; ) {
      // One name can have any number of records.
      ProfileLimits.checkFunctions(functions.size() + 1L);
      in.heap().spend(1, HeapBudget.FUNCTION_BYTES, "the functions");
      functions.add(readFunction(symbol, nameRef, data));
    }
  }

  private FunctionProfile readFunction(String symbol, long nameRef, Input data)
      throws MalformedException {
    long hash = data.u64(RECORD);
    long[] counts = data.longs(data.u64(RECORD), RECORD);
    if (counts.length == 0) {
      throw new MalformedException("damaged: a function has no counters");
    }
    boolean isPacked = version >= IndexedVersions.WITH_UNIFORMITY;
    byte[] bitmap = new byte[0];
    if (version >= IndexedVersions.WITH_BITMAPS) {
      bitmap = isPacked ? packedBytes(data) : bytesInWords(data);
    }
    FunctionProfile function =
        new FunctionProfile(symbol, nameRef, hash, new Counts(counts, bitmap, false));
    if (isPacked) {
      function.verdicts = packedBytes(data);
      if (function.verdicts.length > 0 && function.verdicts.length != (counts.length + 7) / 8) {
        throw new MalformedException("damaged: uniformity bits do not match their counters");
      }
    }
    if (!ValueProfile.skipEmpty(data)) {
      ValueProfile values = ValueProfile.read(data, ValueProfile.Resolver.UNCHANGED);
      function.values = values.kindCount() == 0 ? null : values;
    }
    return function;
  }

  private static byte[] packedBytes(Input data) throws MalformedException {
    byte[] bytes = data.bytes(data.u64(RECORD), RECORD);
    data.skipPadding(bytes.length, RECORD);
    return bytes;
  }

  private static byte[] bytesInWords(Input data) throws MalformedException {
    long[] words = data.longs(data.u64(RECORD), RECORD);
    byte[] bytes = new byte[words.length];
    for (int i = 0; i < words.length; i++) {
      bytes[i] = (byte) words[i];
    }
    return bytes;
  }
}
