package dev.offloadprof.internal.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.images.Images;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What NVRTC and the driver's linker have built in this process, found again by its contents when
 * the application loads it. For one thread.
 */
@SuppressWarnings("ArrayRecordComponent")
final class BuiltCode {
  /** An application may compile for ever, and most load at once what they have compiled. */
  private static final long MAX_BYTES = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 16);

  sealed interface Origin {
    long size();
  }

  /**
   * A program of NVRTC's.
   *
   * @param debugPtx what we compiled with -G beside it, if anything
   */
  record Compiled(byte[] ptx, byte[] debugPtx, Map<String, byte[]> sources) implements Origin {
    @Override
    public long size() {
      return ptx.length
          + debugPtx.length
          + sources.values().stream().mapToLong(text -> text.length).sum();
    }
  }

  /** The same link with rewritten inputs; no bytes if it had none. */
  record Linked(byte[] cubin) implements Origin {
    @Override
    public long size() {
      return cubin.length + 100L;
    }
  }

  /** In the order of their last use. */
  private final Map<Long, Origin> byFingerprint = new LinkedHashMap<>(16, 0.75f, true);

  private long size;

  /** Each of the three outputs may be empty. */
  void addCompiled(byte[] ptx, byte[] cubin, byte[] debugPtx, Map<String, byte[]> sources) {
    Compiled program = new Compiled(ptx, debugPtx, sources);
    if (program.ptx.length > 1) {
      add(ptx, program);
      add(cubin, program);
    }
  }

  void addLinked(byte[] cubin, byte[] replacement) {
    add(cubin, new Linked(replacement));
  }

  Optional<Origin> originOf(CodeObject code) throws CodeObjectException {
    return byFingerprint.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(byFingerprint.get(fingerprintOf(code)));
  }

  private void add(byte[] output, Origin origin) {
    try {
      Origin replaced =
          byFingerprint.put(fingerprintOf(Images.parse(output).codeObjects().get(0)), origin);
      size += origin.size() - (replaced == null ? 0 : replaced.size());
    } catch (CodeObjectException notAnImage) {
      return; // Then it cannot be loaded either.
    }
    // A program's PTX and its cubin are two entries, and the newest program always stays.
    for (Iterator<Origin> oldest = byFingerprint.values().iterator();
        size > MAX_BYTES && byFingerprint.size() > 2;
        oldest.remove()) {
      size -= oldest.next().size();
    }
  }

  /** Bindings pass PTX on as a string, and some trim it. */
  private static long fingerprintOf(CodeObject code) throws CodeObjectException {
    byte[] bytes = code.bytes();
    boolean isText = code.isPtx();
    return CodeObject.fingerprint(
        isText ? new String(bytes, ISO_8859_1).strip().getBytes(ISO_8859_1) : bytes);
  }
}
