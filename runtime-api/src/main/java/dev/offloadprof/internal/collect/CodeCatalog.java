package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** The distinct instrumented code objects that the process has loaded. Lock-free. */
public final class CodeCatalog {
  private final Map<ByteBuffer, ProfiledCode> byContents = new ConcurrentSkipListMap<>();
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
      if (byContents.containsKey(ByteBuffer.wrap(object.bytes()))
          || object.instrumentation().isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** The one instance for these contents; empty if they are not instrumented. */
  public Optional<ProfiledCode> intern(CodeObject object) throws IOException {
    byte[] bytes = object.bytes();
    ProfiledCode known = byContents.get(ByteBuffer.wrap(bytes));
    if (known != null) {
      return Optional.of(known);
    }
    return ProfiledCode.of(bytes, slotPolicy)
        .map(code -> byContents.computeIfAbsent(ByteBuffer.wrap(bytes), unused -> code));
  }
}
