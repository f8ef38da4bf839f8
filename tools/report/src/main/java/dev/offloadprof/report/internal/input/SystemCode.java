package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.MergedProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The images that lack a coverage mapping as those do whose kernels all come from system headers.
 * clang 17 and 18 give such kernels counters all the same, and later ones give them nothing.
 */
final class SystemCode {
  private final Set<Path> files = new LinkedHashSet<>();
  private final Set<String> ids = new HashSet<>();

  /** Takes a file that has no mapping, unless there must be another cause for that. */
  boolean add(Path file) throws IOException {
    if (files.contains(file)) {
      return true;
    }
    List<CodeObject> objects = gpuCodeIn(file);
    for (CodeObject code : objects) {
      long flags = code.instrumentation().map(Instrumentation::flags).orElse(0L);
      // Stripping takes the compiler's name along with the mapping.
      boolean isStripped =
          code.triple().startsWith("amdgcn") && code.compilerMajorVersion().isEmpty();
      if (isStripped || ProfileFlags.has(flags, ProfileFlags.IR)) {
        return false;
      }
    }
    for (CodeObject code : objects) {
      ids.add(HexFormat.of().formatHex(code.buildId()));
      ids.add(HexFormat.of().toHexDigits(CodeObject.fingerprint(code.bytes())));
      files.add(file);
    }
    return !objects.isEmpty();
  }

  private static List<CodeObject> gpuCodeIn(Path file) throws IOException {
    Image whole = Images.read(file);
    List<CodeObject> objects = new ArrayList<>();
    for (Image image :
        whole.platform() == Platform.HOST ? Images.embeddedIn(file) : List.of(whole)) {
      objects.addAll(image.codeObjects());
    }
    return objects;
  }

  /** Whether these are the counts of such code. */
  boolean made(MergedProfile part) {
    return !part.binaryIds().isEmpty() && ids.containsAll(part.binaryIds());
  }

  List<Path> files() {
    return List.copyOf(files);
  }
}
