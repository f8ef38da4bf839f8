package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The distinct instrumented code objects that the process has loaded. Thread-safe. */
public final class CodeCatalog {
  private final Map<ByteBuffer, ProfiledCode> byContents = new HashMap<>();
  private final boolean lastSlotCounts;

  public CodeCatalog(boolean lastSlotCounts) {
    this.lastSlotCounts = lastSlotCounts;
  }

  /** The one instance for these contents; empty if they are not instrumented. */
  public synchronized Optional<ProfiledCode> intern(CodeObject object) throws IOException {
    ProfiledCode code = byContents.get(ByteBuffer.wrap(object.bytes()));
    if (code == null) {
      Optional<Instrumentation> instrumentation = object.instrumentation();
      if (instrumentation.isEmpty() || instrumentation.get().functions().isEmpty()) {
        return Optional.empty();
      }
      code = new ProfiledCode(object, instrumentation.get(), lastSlotCounts);
      byContents.put(ByteBuffer.wrap(code.bytes()), code);
    }
    return Optional.of(code);
  }
}
