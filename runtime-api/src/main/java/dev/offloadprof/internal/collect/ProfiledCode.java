package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.RawFunction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An instrumented code object. There is one instance for each, however often it is loaded.
 *
 * <p>It lasts until the process ends, since a snapshot has unloaded code too. So its contents and
 * its details can be put away, and come back by themselves when they are asked for. Thread-safe.
 */
public final class ProfiledCode {
  private final long fingerprint;
  private final int size;
  private final SlotPolicy slotPolicy;

  // What a snapshot needs, which so brings nothing back.
  private final long counters;
  private final long bitmapBytes;
  private final int slotsOnDevice;
  private final boolean countersAreFlags;

  private final Reloadable<byte[]> bytes;
  private final Reloadable<CodeDetails> details;
  private volatile @Nullable Supplier<byte[]> stored;
  private volatile @Nullable List<String> sources;

  /**
   * Reads a bare code object in place, so that no bundle around it is kept.
   *
   * @return empty if it is not instrumented
   */
  public static Optional<ProfiledCode> of(byte[] bytes, SlotPolicy slotPolicy) throws IOException {
    return CodeDetails.of(bytes).map(details -> new ProfiledCode(bytes, details, slotPolicy));
  }

  private ProfiledCode(byte[] bytes, CodeDetails details, SlotPolicy slotPolicy) {
    this.fingerprint = CodeObject.fingerprint(bytes);
    this.size = bytes.length;
    this.slotPolicy = slotPolicy;
    this.counters = details.functions().stream().mapToLong(RawFunction::counterCount).sum();
    this.bitmapBytes = details.functions().stream().mapToLong(RawFunction::bitmapByteCount).sum();
    this.slotsOnDevice = details.instrumentation().slots();
    this.countersAreFlags = details.instrumentation().counterBytes() == 1;
    this.bytes = new Reloadable<>(bytes);
    this.details = new Reloadable<>(details);
  }

  /** The code object's contents, which must not be changed. */
  public byte[] bytes() {
    return bytes.get(() -> Objects.requireNonNull(stored).get());
  }

  public int size() {
    return size;
  }

  public boolean hasContents(byte[] other) {
    byte[] own = bytes.peek();
    return own != null
        ? Arrays.equals(own, other)
        : other.length == size && CodeObject.fingerprint(other) == fingerprint;
  }

  public CodeDetails details() {
    return details.get(() -> detailsOf(bytes()));
  }

  private static CodeDetails detailsOf(byte[] contents) {
    try {
      return CodeDetails.of(contents).orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For a new load of these contents. */
  void holdDetails(byte[] contents) {
    details.hold(() -> detailsOf(contents));
  }

  /** Frees the contents, of which a dump needs nothing once it has saved them. For one thread. */
  public void putBytesAway(CodeStore store) {
    if (stored == null) {
      stored = store.add(bytes());
    }
    bytes.letGo();
  }

  /** For code that is not loaded, and for the same thread. */
  public void putAway(CodeStore store) {
    putBytesAway(store);
    details.drop();
  }

  /** The checksums of the sources, as they were when this was first asked. */
  public List<String> sourcesAtRunTime() {
    List<String> known = sources;
    if (known == null) {
      known = SourcesAtRunTime.of(bytes());
      sources = known;
    }
    return known;
  }

  public Instrumentation instrumentation() {
    return details().instrumentation();
  }

  public List<RawFunction> functions() {
    return details().functions();
  }

  /** A hash of the contents, the same in every process. */
  public long fingerprint() {
    return fingerprint;
  }

  public String id() {
    return HexFormat.of().toHexDigits(fingerprint);
  }

  /** What its profiles know it by: its build id, or else its {@link #id}. */
  public byte[] binaryId() {
    byte[] buildId = details().buildId();
    return buildId.length > 0 ? buildId : HexFormat.of().parseHex(id());
  }

  /** Whether a counter says only that its code ran. */
  public boolean countersAreFlags() {
    return countersAreFlags;
  }

  /** How many cells each counter has in a ledger and in the profile. */
  public int slots() {
    return slotPolicy == SlotPolicy.KEEP ? slotsOnDevice : 1;
  }

  Counts noCounts() {
    return new Counts(
        new long[Math.toIntExact(counters * slots())],
        new byte[Math.toIntExact(bitmapBytes)],
        countersAreFlags);
  }

  /** Brings the cells that were read from a device to {@link #slots} for each counter. */
  Counts asRead(Counts cells) {
    return switch (slotPolicy) {
      case FOLD -> cells.foldSlots(slotsOnDevice, slotsOnDevice);
      case FOLD_WITHOUT_LAST -> cells.foldSlots(slotsOnDevice, slotsOnDevice - 1);
      case KEEP -> cells;
    };
  }

  Counts withoutSlots(Counts counts) {
    return counts.foldSlots(slots(), slots());
  }

  @Override
  public String toString() {
    return details().description();
  }
}
