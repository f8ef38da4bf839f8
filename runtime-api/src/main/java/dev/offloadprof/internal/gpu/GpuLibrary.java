package dev.offloadprof.internal.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds a vendor's library by reading files, since loading one would be a native call. It runs on
 * machines with no GPU, so it keeps to classes that a JVM has loaded anyway.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum GpuLibrary {
  HIP("libamdhip64.so", List.of(".7", ".6", ".5", ""), "ROCM_PATH", List.of("/opt/rocm/lib")),

  /** An unversioned libcuda alone is the toolkit's stub for linking. */
  CUDA("libcuda.so", List.of(".1"), "", List.of("/usr/lib/wsl/lib")),

  /** Used only once HIP has loaded it. */
  HSA("libhsa-runtime64.so", List.of(), "", List.of());

  private static final List<String> SYSTEM_FOLDERS =
      List.of("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib");

  private final String stem;
  private final List<String> versions;
  private final String homeVariable;
  private final List<String> usualFolders;

  GpuLibrary(String stem, List<String> versions, String homeVariable, List<String> usualFolders) {
    this.stem = stem;
    this.versions = versions;
    this.homeVariable = homeVariable;
    this.usualFolders = usualFolders;
  }

  /** The copy that the process has loaded, else the explicit one, else the installed one. */
  public Optional<Path> find(Optional<Path> explicit) {
    Optional<Path> loaded = loaded();
    if (loaded.isPresent()) {
      return loaded;
    }
    return explicit.isPresent() ? explicit : installed(System.getenv(), "/etc/ld.so.cache");
  }

  /** The copy that the process has loaded. */
  public Optional<Path> loaded() {
    String maps = read("/proc/self/maps");
    for (int at = maps.indexOf("/" + stem); at >= 0; at = maps.indexOf("/" + stem, at + 1)) {
      int start = maps.indexOf('/', maps.lastIndexOf('\n', at) + 1);
      int end = maps.indexOf('\n', at);
      String path = maps.substring(start, end < 0 ? maps.length() : end).replace(" (deleted)", "");
      if (path.lastIndexOf('/') == at - start) {
        return Optional.of(Path.of(decode(path)));
      }
    }
    return Optional.empty();
  }

  /** The newest soname under the vendor's home, else the newest that the system would load. */
  Optional<Path> installed(Map<String, String> environment, String loaderCache) {
    String home = environment.getOrDefault(homeVariable, "");
    if (!home.isEmpty()) {
      Optional<Path> own = newestIn(List.of(home + "/lib", home + "/lib64"), "");
      if (own.isPresent()) {
        return own;
      }
    }
    String searchPath = environment.getOrDefault("LD_LIBRARY_PATH", "");
    Optional<Path> chosen = newestIn(List.of(searchPath.split(":", -1)), "");
    if (chosen.isPresent()) {
      return chosen;
    }
    List<String> folders = new ArrayList<>(SYSTEM_FOLDERS);
    folders.addAll(usualFolders);
    // The interpreter takes a millisecond to search the cache, so it is not searched for each name.
    String cache = read(loaderCache);
    return newestIn(folders, cache.contains(stem) ? cache : "");
  }

  private Optional<Path> newestIn(List<String> folders, String loaderCache) {
    for (String version : versions) {
      String name = stem + version;
      List<File> candidates = new ArrayList<>();
      // The cache ends in a table of paths. A 32-bit copy may be listed beside ours.
      String ending = "/" + name + '\0';
      for (int at = loaderCache.indexOf(ending);
          at >= 0;
          at = loaderCache.indexOf(ending, at + 1)) {
        String folder = loaderCache.substring(loaderCache.lastIndexOf('\0', at) + 1, at);
        candidates.add(new File(decode(folder), name));
      }
      for (String folder : folders) {
        if (!folder.isEmpty()) {
          candidates.add(new File(folder, name));
        }
      }
      for (File candidate : candidates) {
        if (candidate.isFile() && isElf64(candidate)) {
          return Optional.of(candidate.getAbsoluteFile().toPath());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isElf64(File file) {
    try (FileInputStream in = new FileInputStream(file)) {
      return new String(in.readNBytes(5), ISO_8859_1).equals("\177ELF\2");
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static String read(String file) {
    try (FileInputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException notOnThisSystem) {
      return "";
    }
  }

  private static String decode(String bytes) {
    return new String(
        bytes.getBytes(ISO_8859_1),
        Charset.forName(System.getProperty("native.encoding", "UTF-8")));
  }
}
