package dev.offloadprof.panama.internal;

import dev.offloadprof.internal.gpu.GpuException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A vendor's library. It stays loaded for good, so that the application cannot pull it away. */
public final class SharedLibrary {
  private final Map<String, Optional<MemorySegment>> functions = new ConcurrentHashMap<>();
  private final SymbolLookup lookup;
  private final Path path;

  private SharedLibrary(SymbolLookup lookup, Path path) {
    this.lookup = lookup;
    this.path = path;
  }

  public static SharedLibrary open(Path path) throws GpuException {
    NativeAccess.require();
    try {
      // By name, not by Path: the loader still knows a file that was deleted after it was loaded.
      return new SharedLibrary(SymbolLookup.libraryLookup(path.toString(), Arena.global()), path);
    } catch (IllegalArgumentException e) {
      throw new GpuException(
          GpuException.Kind.UNUSABLE,
          Files.exists(path)
              ? path + " cannot be loaded. Run ldd on it to see what it lacks"
              : path + " does not exist. Check the options 'hip-library' and 'cuda-library'");
    }
  }

  public Path path() {
    return path;
  }

  public Optional<MemorySegment> optional(String name) {
    return functions.computeIfAbsent(name, lookup::find);
  }

  public MemorySegment function(String name) throws GpuException {
    Optional<MemorySegment> function = optional(name);
    if (function.isEmpty()) {
      throw new GpuException(path + " has no function " + name + ". Use a newer release");
    }
    return function.get();
  }
}
