package dev.offloadprof.nativelib;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A library in the process. It stays loaded for good. The JDK's own loaders will not do, since they
 * cannot make a library's symbols global, or ask for one without loading it.
 */
public final class SharedObject {
  static final int RTLD_LAZY = 0x1;
  static final int RTLD_NOW = 0x2;
  static final int RTLD_NOLOAD = 0x4;
  static final int RTLD_GLOBAL = 0x100;

  private final Map<String, Long> functions = new ConcurrentHashMap<>();
  private final Native c;
  private final long handle;

  private SharedObject(Native c, long handle) {
    this.c = c;
    this.handle = handle;
  }

  /** By its path or soname. The dynamic linker still knows a file that was deleted since. */
  public static Optional<SharedObject> open(Native c, String name) {
    return open(c, name, RTLD_LAZY);
  }

  static Optional<SharedObject> open(Native c, String name, int flags) {
    try (NativeMemory memory = new NativeMemory(c)) {
      Charset ofFileNames = Charset.forName(System.getProperty("native.encoding", "UTF-8"));
      long handle = c.call(Native.Libc.DLOPEN, memory.copyOf(name.getBytes(ofFileNames)), flags);
      return handle == 0 ? Optional.empty() : Optional.of(new SharedObject(c, handle));
    }
  }

  /** A function's address, or 0. Only the first look-up takes the dynamic linker's lock. */
  public long find(String name) {
    Long known = functions.get(name);
    if (known == null) {
      try (NativeMemory memory = new NativeMemory(c)) {
        known = c.call(Native.Libc.DLSYM, handle, memory.copyOf(name));
      }
      functions.put(name, known);
    }
    return known;
  }

  /** Calls a function that the library is known to have. */
  public long call(String name, long... arguments) {
    long function = find(name);
    if (function == 0) {
      throw new UnsatisfiedLinkError(name);
    }
    return c.call(function, arguments);
  }
}
