package dev.offloadprof.ptx.count;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.SourceLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The texts that a module's counts are shown against, numbered as they are first needed. */
public final class SourceTable {
  /** Where nvcc, NVRTC, clang and the C++ library keep their headers. */
  private static final Pattern TOOLKIT =
      Pattern.compile(
          "^/usr/include/|^/(usr/local|opt)/cuda[^/]{0,9}/include/|/bin/\\.\\./{1,2}include/"
              + "|/targets/[^/]{1,32}-linux/include/|/include/(c\\+\\+|cccl|crt)/"
              + "|/lib/clang/[\\d.]{1,9}/include/|__nv_nvrtc_builtin_header\\.h$");

  /** Inlining is never this deep, but a damaged module could chain all its locations. */
  private static final int MAX_CALLERS = 256;

  private final PtxModule module;
  private final Map<String, byte[]> strings;
  private final Set<Integer> toolkitFiles = new HashSet<>();
  private final Map<Integer, Integer> indexByNumber = new HashMap<>();
  private final List<SourceFile> files = new ArrayList<>();

  /** {@code strings} are the texts that NVRTC compiled, by their names. */
  public SourceTable(PtxModule module, Map<String, byte[]> strings) {
    this.module = module;
    this.strings = strings;
    module
        .files()
        .forEach(
            (number, path) -> {
              if (TOOLKIT.matcher(path).find()) {
                toolkitFiles.add(number);
              }
            });
  }

  public List<SourceFile> files() {
    return files;
  }

  /** Whether it names a line of a file. */
  boolean isKnown(@Nullable SourceLocation location) {
    return location != null
        && location.line() > 0
        && location.line() <= SourceFile.MAX_LINE
        && module.files().containsKey(location.file());
  }

  /** Whether it names a line that the user wrote. */
  boolean isUsers(@Nullable SourceLocation location) {
    return location != null && isKnown(location) && !toolkitFiles.contains(location.file());
  }

  /** For code of the toolkit that was inlined, the user's call of it. Null if no line is known. */
  @Nullable SourceLocation blame(@Nullable SourceLocation location) {
    SourceLocation caller = location;
    for (int i = 0; caller != null && i < MAX_CALLERS; i++, caller = caller.inlinedAt()) {
      if (isUsers(caller)) {
        return caller;
      } else if (caller.line() == 0 && !toolkitFiles.contains(caller.file())) {
        break;
      }
    }
    return isKnown(location) ? location : null;
  }

  int indexOf(SourceLocation location) {
    return indexByNumber.computeIfAbsent(
        location.file(), number -> add(fileAt(module.files().getOrDefault(number, ""))));
  }

  /** Makes the function's own PTX its source. */
  int indexOfPtx(PtxFunction function) {
    byte[] text = module.textOf(function.text()).getBytes(ISO_8859_1);
    return add(new SourceFile(SourceFile.Origin.PTX, function.name(), text));
  }

  /** NVRTC puts the working folder before the name of each string. */
  private SourceFile fileAt(String path) {
    for (int start = 0; start >= 0; start = nextTail(path, start)) {
      String name = path.substring(start);
      byte[] text = strings.getOrDefault(name, strings.get("./" + name));
      if (text != null) {
        return new SourceFile(SourceFile.Origin.STRING, name, text);
      }
    }
    return SourceFile.onDisk(path);
  }

  private int nextTail(String path, int start) {
    int slash = strings.isEmpty() ? -1 : path.indexOf('/', start);
    return slash < 0 ? -1 : slash + 1;
  }

  private int add(SourceFile file) {
    files.add(file);
    return files.size() - 1;
  }
}
