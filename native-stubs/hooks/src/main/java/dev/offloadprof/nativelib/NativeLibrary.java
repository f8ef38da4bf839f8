package dev.offloadprof.nativelib;

import static dev.offloadprof.nativelib.SharedObject.RTLD_GLOBAL;
import static dev.offloadprof.nativelib.SharedObject.RTLD_NOLOAD;
import static dev.offloadprof.nativelib.SharedObject.RTLD_NOW;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Optional;

/** Gets liboffloadprof.so out of the jar and into the process. */
public final class NativeLibrary {
  /** Its file name and soname. */
  public static final String NAME = "liboffloadprof.so";

  private NativeLibrary() {}

  /** Loads a file, and returns why it could not. */
  interface Loader {
    Optional<String> load(Path file);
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
  public static SharedObject load(Native c, Path unpackUnder) throws IOException {
    if (SharedObject.open(c, NAME, RTLD_NOW | RTLD_NOLOAD).isEmpty()) {
      unpack(unpackUnder, file -> open(c, file));
    }
    // By name again: if two class loaders raced to here, both get the first copy.
    return SharedObject.open(c, NAME, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL)
        .orElseThrow(
            () ->
                new IOException(
                    NAME + " was loaded, but the dynamic linker does not know its name"));
  }

  private static Optional<String> open(Native c, Path file) {
    if (SharedObject.open(c, file.toString(), RTLD_NOW).isPresent()) {
      return Optional.empty();
    }
    long reason = c.call(Native.Libc.DLERROR);
    return Optional.of(reason == 0 ? "no reason given" : c.text(reason));
  }

  static void unpack(Path parent, Loader loader) throws IOException {
    if (!Files.isDirectory(parent) || !Files.isWritable(parent)) {
      throw new IOException("Cannot unpack " + NAME + ": " + parent + " is not a writable folder");
    }
    // The folder has a random name and only its owner may enter. A mapped file needs no name.
    Path folder = Files.createTempDirectory(parent, "offloadprof").toAbsolutePath();
    try {
      Optional<String> failure = loader.load(copyTo(folder));
      if (failure.isPresent()) {
        throw new IOException(
            "Cannot load %s from %s (%s). If that folder is mounted noexec, name another one."
                .formatted(NAME, parent, failure.get()));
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
}
