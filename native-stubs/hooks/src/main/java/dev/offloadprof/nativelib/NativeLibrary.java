package dev.offloadprof.nativelib;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** Gets liboffloadprof.so out of the jar and into the process. */
public final class NativeLibrary {
  /** Its file name and soname. */
  public static final String NAME = "liboffloadprof.so";

  // The JDK's own loaders cannot make a library's symbols global, or ask without loading.
  private static final int RTLD_NOW = 0x2;
  private static final int RTLD_NOLOAD = 0x4;
  private static final int RTLD_GLOBAL = 0x100;

  private final long handle;
  private final Downcall dlsym = libc("dlsym");

  private NativeLibrary(long handle) {
    this.handle = handle;
  }

  /** Writes the library into a folder, for a JNI library to link, and returns its path. */
  public static Path copyTo(Path folder) throws IOException {
    String system = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String platform = system + "-" + System.getProperty("os.arch");
    try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/" + NAME)) {
      if (library == null) {
        throw new IOException("This build of offloadprof has no " + NAME + " for " + platform);
      }
      Path file = folder.resolve(NAME);
      Files.copy(library, file, StandardCopyOption.REPLACE_EXISTING);
      return file;
    }
  }

  /**
   * Binds to the copy in the process, which a JNI library may have linked, or else loads ours.
   * Either way, libraries loaded later find clang's entry points in it.
   */
  static NativeLibrary load(Path unpackUnder) throws IOException {
    if (open(NAME, RTLD_NOLOAD) == 0) {
      unpackAndOpen(unpackUnder);
    }
    // By name again: if two class loaders raced to here, both get the first copy.
    long handle = open(NAME, RTLD_NOLOAD | RTLD_GLOBAL);
    if (handle == 0) {
      throw new IOException(NAME + " was loaded, but the dynamic linker does not know its name");
    }
    return new NativeLibrary(handle);
  }

  Downcall function(String name) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long address = dlsym.callForAddress(handle, arena.allocateFrom(name).address());
      if (address == 0) {
        throw new IOException("The " + NAME + " in this process lacks " + name);
      }
      return new Downcall(MemorySegment.ofAddress(address));
    }
  }

  private static void unpackAndOpen(Path parent) throws IOException {
    if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
      throw new IOException("Cannot unpack " + NAME + ": " + parent + " is not a writable folder");
    }
    // The folder has a random name and only its owner may enter. A mapped file needs no name.
    Path folder = Files.createTempDirectory(parent, "offloadprof").toAbsolutePath();
    try {
      Downcall dlerror = libc("dlerror");
      if (open(copyTo(folder).toString(), 0) == 0) {
        throw new IOException(
            "Cannot load %s from %s (%s). If that folder is mounted noexec, name another one."
                .formatted(NAME, parent, text(dlerror.callForAddress())));
      }
    } finally {
      discard(folder);
    }
  }

  private static void discard(Path folder) {
    try {
      Files.deleteIfExists(folder.resolve(NAME));
      Files.delete(folder);
    } catch (IOException e) {
      // NFS keeps a mapped file under another name. That is no reason not to profile.
      folder.toFile().deleteOnExit();
    }
  }

  private static long open(String name, int flags) {
    try (Arena arena = Arena.ofConfined()) {
      return libc("dlopen").callForAddress(arena.allocateFrom(name).address(), RTLD_NOW | flags);
    }
  }

  private static String text(long address) {
    return address == 0
        ? "no reason given"
        : MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE).getString(0);
  }

  private static Downcall libc(String name) {
    return new Downcall(Linker.nativeLinker().defaultLookup().findOrThrow(name));
  }
}
