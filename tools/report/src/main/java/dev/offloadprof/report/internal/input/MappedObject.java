package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A code object that has a coverage mapping or is rewritten PTX, and the file that it is in. */
final class MappedObject {
  final Path file;
  final CodeObject code;

  /** Equal for the code objects that have the same mapping. */
  final int mappingId;

  List<FunctionMapping> functions;
  List<CounterMap> counterMaps;
  private boolean isCut;

  MappedObject(
      Path file,
      CodeObject code,
      int mappingId,
      List<FunctionMapping> functions,
      List<CounterMap> counterMaps) {
    this.file = file;
    this.code = code;
    this.mappingId = mappingId;
    this.functions = functions;
    this.counterMaps = counterMaps;
  }

  /** The files that it names, as they were compiled. */
  Set<String> sourcePaths() {
    Set<String> paths = new LinkedHashSet<>();
    for (FunctionMapping function : functions) {
      paths.addAll(function.files());
    }
    for (CounterMap map : counterMaps) {
      for (SourceFile source : map.files()) {
        if (source.origin() == SourceFile.Origin.FILE) {
          paths.add(source.name());
        }
      }
    }
    return paths;
  }

  /** False once all of it has been left out. */
  boolean isReported() {
    return !isCut || !functions.isEmpty();
  }

  /** Leaves all else out of the report. */
  void keepOnly(List<FunctionMapping> kept) {
    isCut = true;
    functions = kept;
    counterMaps = List.of();
  }
}
