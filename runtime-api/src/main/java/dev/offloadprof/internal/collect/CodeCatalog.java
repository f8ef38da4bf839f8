package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The distinct instrumented code objects that the process has loaded. Lock-free. */
public final class CodeCatalog {
  /** By the size and a checksum of the contents. Of two that collide, one has the next key. */
  private final Map<Long, ProfiledCode> byContents = new ConcurrentSkipListMap<>();

  private final SlotPolicy slotPolicy;

  public CodeCatalog(SlotPolicy slotPolicy) {
    this.slotPolicy = slotPolicy;
  }

  /** Whether any code object in the image has counters. One that is known is not parsed again. */
  public boolean isInstrumented(Image image) throws IOException {
    List<CodeObject> objects = image.codeObjects();
    if (objects.size() == 1) {
      return intern(objects.get(0)).isPresent();
    }
    // Those for other devices are not worth keeping.
    for (CodeObject object : objects) {
      if (find(object.bytes()) != null || object.instrumentation().isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** The one instance for these contents; empty if they are not instrumented. */
  public Optional<ProfiledCode> intern(CodeObject object) throws IOException {
    byte[] bytes = object.bytes();
    ProfiledCode known = find(bytes);
    if (known != null) {
      known.holdDetails(bytes);
      return Optional.of(known);
    }
    return ProfiledCode.of(bytes, slotPolicy).map(code -> add(code, bytes));
  }

  private @Nullable ProfiledCode find(byte[] bytes) {
    for (long key = keyOf(bytes); ; key++) {
      ProfiledCode known = byContents.get(key);
      if (known == null || known.hasContents(bytes)) {
        return known;
      }
    }
  }

  /** Another thread may have added the same contents meanwhile. */
  private ProfiledCode add(ProfiledCode code, byte[] bytes) {
    for (long key = keyOf(bytes); ; key++) {
      ProfiledCode known = byContents.putIfAbsent(key, code);
      if (known == null || known.hasContents(bytes)) {
        return known == null ? code : known;
      }
    }
  }

  private static long keyOf(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return (long) bytes.length << Integer.SIZE | checksum.getValue();
  }
}
