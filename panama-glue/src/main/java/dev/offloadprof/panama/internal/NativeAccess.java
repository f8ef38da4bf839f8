package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.nativelib.Native;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Opens the way to native code, or says what is in the way. */
public final class NativeAccess {
  private static final String MODULES =
      "dev.offloadprof.panama,dev.offloadprof.nativelib,dev.offloadprof.bindings.hip,"
          + "dev.offloadprof.bindings.cuda";

  private NativeAccess() {}

  /** {@code unpackUnder} is the option {@code native-dir}. Only the first call needs it. */
  public static Native open(Optional<Path> unpackUnder) throws GpuException {
    try {
      Bindings.requireAccess();
      return unpackUnder.isPresent() ? Native.open(unpackUnder.get()) : Native.open();
    } catch (IllegalCallerException e) {
      String modules = NativeAccess.class.getModule().isNamed() ? MODULES : "ALL-UNNAMED";
      throw new GpuException(
          GpuException.Kind.UNUSABLE,
          "the JVM denies native access. Pass --enable-native-access=" + modules + " to java");
    } catch (IOException e) {
      throw notLoaded(GpuException.Kind.UNUSABLE, e);
    }
  }

  public static GpuException notLoaded(GpuException.Kind kind, IOException cause) {
    return new GpuException(
        kind, cause.getMessage() + " (the option 'native-dir' says where the hooks are unpacked)");
  }
}
