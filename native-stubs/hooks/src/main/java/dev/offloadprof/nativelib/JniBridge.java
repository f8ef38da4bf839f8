package dev.offloadprof.nativelib;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;

/** The bridge of Java 17 to 21. Its other half is jni_bridge.c. */
final class JniBridge implements Bridge {
  private JniBridge() {}

  /**
   * The JVM ties a JNI library to one class loader, so each loads a file of its own. The hooks are
   * still those of the first copy in the process, see {@link NativeLibrary#load}.
   */
  static JniBridge load(Path unpackUnder) throws IOException {
    NativeLibrary.unpack(unpackUnder, JniBridge::tryLoading);
    // The JVM links each method at its first call, and takes the dynamic linker's lock for that.
    // Later, a hook may be holding that lock while it waits for us.
    JniBridge bridge = new JniBridge();
    bridge.call(bridge.findInLibc("free"), 0);
    bridge.view(bridge.handleCollector(), 1);
    return bridge;
  }

  private static Optional<String> tryLoading(Path file) {
    try {
      System.load(file.toString());
      return Optional.empty();
    } catch (UnsatisfiedLinkError e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public native long call(long function, long... arguments);

  @Override
  public native long findInLibc(String name);

  @Override
  public native ByteBuffer view(long address, int size);

  @Override
  public native long handleCollector();
}
