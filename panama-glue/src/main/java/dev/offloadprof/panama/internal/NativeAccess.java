package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import java.lang.foreign.MemorySegment;

/** The JVM's permission to call native code. */
public final class NativeAccess {
  private static final String MODULES =
      "dev.offloadprof.panama,dev.offloadprof.nativelib,dev.offloadprof.bindings.hip,"
          + "dev.offloadprof.bindings.cuda";

  private NativeAccess() {}

  /** Fails here, with the remedy, and not later in some class initialiser. */
  public static void require() throws GpuException {
    try {
      MemorySegment _ = MemorySegment.NULL.reinterpret(0);
    } catch (IllegalCallerException e) {
      throw denied();
    }
  }

  public static GpuException denied() {
    String modules = NativeAccess.class.getModule().isNamed() ? MODULES : "ALL-UNNAMED";
    return new GpuException(
        GpuException.Kind.UNUSABLE,
        "the JVM denies native access. Pass --enable-native-access=" + modules + " to java");
  }
}
