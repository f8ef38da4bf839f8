package dev.offloadprof;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.offloadprof.internal.engine.ImageSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.OptionalInt;

/**
 * The methods of {@link OffloadProfiler} for those who use FFM. Each does what its namesake with
 * {@code long}s does. An image may have length zero or no bound, as pointers from native code do.
 */
public abstract class SegmentMethods {
  SegmentMethods() {}

  abstract ProfiledModule registerImage(long module, ImageSource image, OptionalInt device);

  abstract void registerShadowVariable(long shadow);

  public ProfiledModule registerModule(MemorySegment module, MemorySegment image) {
    return registerImage(module.address(), source(image), OptionalInt.empty());
  }

  public ProfiledModule registerModule(MemorySegment module, byte[] image) {
    return registerImage(module.address(), ImageSource.of(image), OptionalInt.empty());
  }

  public ProfiledModule registerModule(MemorySegment module, Path image) {
    return registerImage(module.address(), ImageSource.of(image), OptionalInt.empty());
  }

  public ProfiledModule registerModule(MemorySegment module, MemorySegment image, int device) {
    return registerImage(module.address(), source(image), OptionalInt.of(device));
  }

  public ProfiledModule registerModule(MemorySegment module, byte[] image, int device) {
    return registerImage(module.address(), ImageSource.of(image), OptionalInt.of(device));
  }

  public ProfiledModule registerModule(MemorySegment module, Path image, int device) {
    return registerImage(module.address(), ImageSource.of(image), OptionalInt.of(device));
  }

  public void registerShadowVariable(MemorySegment shadow) {
    registerShadowVariable(shadow.address());
  }

  public void registerSectionShadowVariable(MemorySegment shadow) {
    registerShadowVariable(shadow.address());
  }

  private static ImageSource source(MemorySegment image) {
    return image.isNative() && (image.byteSize() == 0 || image.byteSize() > Integer.MAX_VALUE)
        ? ImageSource.at(image.address())
        : new Segment(image);
  }

  /** Memory of known length. */
  private record Segment(MemorySegment segment) implements ImageSource {
    @Override
    public byte[] read() throws IOException {
      try {
        return segment.toArray(JAVA_BYTE);
      } catch (IllegalStateException | WrongThreadException e) {
        throw new IOException("its memory cannot be read (" + e.getMessage() + ")", e);
      }
    }
  }
}
