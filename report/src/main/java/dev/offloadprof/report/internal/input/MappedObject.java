package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import java.nio.file.Path;
import java.util.List;

/**
 * A code object that has a coverage mapping or is rewritten PTX, and the file that it is in.
 *
 * @param mappingId equal for the code objects that have the same mapping
 */
record MappedObject(
    Path file,
    CodeObject code,
    int mappingId,
    List<FunctionMapping> functions,
    List<CounterMap> counterMaps) {}
