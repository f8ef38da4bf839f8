package dev.offloadprof;

import dev.offloadprof.internal.engine.ImageSource;
import java.util.OptionalInt;

/**
 * On Java 22 and later, the jar has another version of this class, which gives {@link
 * OffloadProfiler} the same methods for {@code MemorySegment}s. Here they would break compilers and
 * reflection, since that type is missing.
 */
public abstract class SegmentMethods {
  SegmentMethods() {}

  abstract ProfiledModule registerImage(long module, ImageSource image, OptionalInt device);

  abstract void registerShadowVariable(long shadow);
}
