package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.format.internal.coverage.CoverageMappingReader;
import dev.offloadprof.format.internal.shared.SourceChecksums;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Only our compiler records what it read. For other code, the sources as they are now must do. */
final class SourcesAtRunTime {
  private SourcesAtRunTime() {}

  static List<String> of(byte[] bytes) {
    try {
      CodeObject code = CodeDetails.parse(bytes);
      if (!code.sourceChecksums().isEmpty()) {
        return List.of();
      }
      Set<String> paths = new HashSet<>();
      for (CounterMap map : code.counterMaps()) {
        map.files().stream()
            .filter(file -> file.origin() == SourceFile.Origin.FILE)
            .forEach(file -> paths.add(file.name()));
      }
      Optional<CoverageSections> mapping = code.coverage();
      if (mapping.isPresent()) {
        paths.addAll(CoverageMappingReader.paths(mapping.get().covmap()));
      }
      // Thousands of code objects may be built from the same headers.
      return SourceChecksums.linesFor(paths).stream().map(String::intern).toList();
    } catch (IOException e) {
      return List.of(); // A report will name the fault, and the counts do not depend on it.
    }
  }
}
