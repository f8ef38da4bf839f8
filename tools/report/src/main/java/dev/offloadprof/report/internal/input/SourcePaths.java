package dev.offloadprof.report.internal.input;

import dev.offloadprof.report.internal.Refusal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds on this machine the source files that a code object names. */
public final class SourcePaths {
  /** Linux opens no longer path, so a longer tail is not worth a try. */
  private static final int MAX_PATH = 4096;

  /** A compiled path that no report has. */
  static final String NOWHERE = "\0";

  private final Map<String, Optional<String>> reported = new HashMap<>();

  /** The first path by which each file was reached. */
  private final Map<String, String> byRealPath = new HashMap<>();

  private final List<String> roots;
  private final List<Pattern> excludes;

  public SourcePaths(List<String> roots, List<Pattern> excludes) throws Refusal {
    this.roots = roots;
    this.excludes = excludes;
    for (String root : roots) {
      if (!root.contains("=") && !isFolder(root)) {
        throw new Refusal(root + ": the source root is neither a folder nor FROM=TO");
      }
    }
  }

  /** The path under which a file is reported. Null leaves it out. */
  @Nullable String reportedAs(String compiledPath) {
    return compiledPath.equals(NOWHERE)
        ? null
        : reported
            .computeIfAbsent(compiledPath, path -> Optional.ofNullable(find(path)))
            .orElse(null);
  }

  /** Equal for all the compiled paths of one file. */
  String keyOf(String compiledPath) {
    return Objects.requireNonNullElse(reportedAs(compiledPath), compiledPath);
  }

  List<String> keysOf(List<String> compiledPaths) {
    return compiledPaths.stream().map(this::keyOf).toList();
  }

  boolean hasExcludes() {
    return !excludes.isEmpty();
  }

  /** Whether the file, behind any links, lies under the working folder or a source root. */
  boolean isInKnownFolder(String path) {
    List<String> folders = new ArrayList<>(List.of("."));
    for (String root : roots) {
      folders.add(isFolder(root) ? root : root.substring(root.indexOf('=') + 1));
    }
    String real = realPath(path);
    return folders.stream().anyMatch(folder -> real.startsWith(asFolder(realPath(folder))));
  }

  /** The path behind any links. */
  public static String realPath(String path) {
    try {
      return new File(path).getCanonicalPath();
    } catch (IOException noPathHere) {
      return path;
    }
  }

  private @Nullable String find(String compiledPath) {
    String path = remap(compiledPath);
    for (Pattern exclude : excludes) {
      if (exclude.matcher(path).find()) {
        return null;
      }
    }
    return new File(path).isFile()
        ? byRealPath.computeIfAbsent(realPath(path), first -> path)
        : path;
  }

  private String remap(String path) {
    for (String root : roots) {
      String found = isFolder(root) ? searchTail(root, path) : replaceStart(root, path);
      if (found != null) {
        return found;
      }
    }
    return path;
  }

  private static @Nullable String replaceStart(String rule, String path) {
    String from = asFolder(rule.substring(0, rule.indexOf('=')));
    String to = asFolder(rule.substring(rule.indexOf('=') + 1));
    return path.startsWith(from) ? to + path.substring(from.length()) : null;
  }

  private static @Nullable String searchTail(String folder, String path) {
    int start = path.length() <= MAX_PATH ? 0 : path.indexOf('/', path.length() - MAX_PATH) + 1;
    do {
      // Unlike a Path, a File takes any text.
      File candidate = new File(folder, path.substring(start));
      if (candidate.isFile()) {
        return Path.of(candidate.getAbsolutePath()).normalize().toString();
      }
      start = path.indexOf('/', start) + 1;
    } while (start > 0);
    return null;
  }

  private static String asFolder(String prefix) {
    return prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/";
  }

  private static boolean isFolder(String root) {
    return new File(root).isDirectory();
  }
}
