package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An instrumented code object. There is one instance for each, however often it is loaded. */
public final class ProfiledCode {
  private final CodeObject object;
  private final byte[] bytes;
  private final Instrumentation instrumentation;
  private final List<RawFunction> functions;
  private final Map<Long, String> names;
  private final long fingerprint;
  private final byte[] binaryId;
  private final SlotPolicy slotPolicy;

  /**
   * Reads a bare code object in place, so that no bundle around it is kept.
   *
   * @return empty if it is not instrumented
   */
  public static Optional<ProfiledCode> of(byte[] bytes, SlotPolicy slotPolicy) throws IOException {
    CodeObject object = Images.parse(bytes).codeObjects().get(0);
    Optional<Instrumentation> found = object.instrumentation();
    return found.isEmpty() || found.get().functions().isEmpty()
        ? Optional.empty()
        : Optional.of(new ProfiledCode(bytes, object, found.get(), slotPolicy));
  }

  private ProfiledCode(
      byte[] bytes, CodeObject object, Instrumentation instrumentation, SlotPolicy slotPolicy)
      throws ProfileFormatException {
    this.bytes = bytes;
    this.object = object;
    this.instrumentation = instrumentation;
    this.functions = instrumentation.functions().stream().map(InstrumentedFunction::raw).toList();
    this.names = ProfileNames.decode(instrumentation.names());
    this.fingerprint = CodeObject.fingerprint(bytes);
    byte[] buildId = object.buildId();
    this.binaryId = buildId.length > 0 ? buildId : HexFormat.of().parseHex(id());
    this.slotPolicy = slotPolicy;
  }

  public CodeObject object() {
    return object;
  }

  /** The code object's contents: always the same array, which must not be changed. */
  public byte[] bytes() {
    return bytes;
  }

  public Instrumentation instrumentation() {
    return instrumentation;
  }

  public List<RawFunction> functions() {
    return functions;
  }

  public String nameOf(RawFunction function) {
    String name = names.get(function.nameRef());
    return name != null ? name : "0x" + Long.toHexString(function.nameRef());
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
    return binaryId;
  }

  /** Whether a counter says only that its code ran. */
  public boolean countersAreFlags() {
    return instrumentation.counterBytes() == 1;
  }

  /** How many cells each counter has in a ledger and in the profile. */
  public int slots() {
    return slotPolicy == SlotPolicy.KEEP ? instrumentation.slots() : 1;
  }

  Counts noCounts() {
    long counters = functions.stream().mapToLong(RawFunction::counterCount).sum();
    long bitmap = functions.stream().mapToLong(RawFunction::bitmapByteCount).sum();
    return new Counts(
        new long[Math.toIntExact(counters * slots())],
        new byte[Math.toIntExact(bitmap)],
        countersAreFlags());
  }

  /** Brings the cells that were read from a device to {@link #slots} for each counter. */
  Counts asRead(Counts cells) {
    int all = instrumentation.slots();
    return switch (slotPolicy) {
      case FOLD -> cells.foldSlots(all, all);
      case FOLD_WITHOUT_LAST -> cells.foldSlots(all, all - 1);
      case KEEP -> cells;
    };
  }

  Counts withoutSlots(Counts counts) {
    return counts.foldSlots(slots(), slots());
  }

  @Override
  public String toString() {
    List<RawFunction> named = functions.stream().filter(each -> !each.holdsProbes()).toList();
    String first = named.isEmpty() ? "no function" : nameOf(named.get(0));
    String rest = named.size() > 1 ? " and " + (named.size() - 1) + " more" : "";
    return "the " + object.architecture() + " code object with " + first + rest;
  }
}
