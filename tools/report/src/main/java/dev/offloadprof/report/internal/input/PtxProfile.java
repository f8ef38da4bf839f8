package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import dev.offloadprof.report.internal.model.ExecutionProfile;
import dev.offloadprof.report.internal.model.ExecutionProfile.File;
import dev.offloadprof.report.internal.model.ExecutionProfile.Function;
import dev.offloadprof.report.internal.model.ExecutionProfile.Line;
import dev.offloadprof.report.internal.model.Signed;
import dev.offloadprof.report.internal.model.Work;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up the counts of optimised PTX by line, file and function. */
final class PtxProfile {
  private record Identity(String symbol, String path) {}

  private final SourcePaths paths;
  private final Map<String, File> files = new TreeMap<>();
  private final Map<Identity, Function> functions = new LinkedHashMap<>();
  private final Work total = new Work();

  PtxProfile(SourcePaths paths) {
    this.paths = paths;
  }

  /** {@code compiledPaths} has the path of each of the module's sources. */
  void add(
      ProfiledFunction code,
      long[] counters,
      List<String> compiledPaths,
      List<SourceFile> sources) {
    long[] threads = code.threads(counters);
    Function function = null;
    for (int index = 0; index < code.blocks().size(); index++) {
      ProfiledFunction.Block block = code.blocks().get(index);
      for (ProfiledFunction.Span span : block.spans()) {
        String path = paths.reportedAs(compiledPaths.get(span.file()));
        if (path == null) {
          continue;
        }
        boolean isPtx = sources.get(span.file()).origin() == SourceFile.Origin.PTX;
        File file =
            files.computeIfAbsent(
                path, absent -> new File(path, isPtx, new TreeMap<>(), new Work()));
        Work line = file.lines().computeIfAbsent(span.line(), absent -> new Work());
        if (function == null) {
          function =
              enter(
                  code, new Line(file, span.line(), line), counters, threads[code.blocks().size()]);
        }
        for (Work work : List.of(line, file.work(), function.work(), total)) {
          work.add(
              span.instructions(),
              threads[index],
              block.sampledThreads(counters),
              block.sampledWaves(counters));
        }
      }
    }
  }

  /** Several modules may have been built from one function. */
  private Function enter(ProfiledFunction code, Line start, long[] counters, long threads) {
    long launches = code.isKernel() ? counters[code.launchCounter()] : 0;
    return functions.merge(
        new Identity(code.name(), start.file().path()),
        new Function(code.name(), code.isKernel(), start, launches, threads, new Work()),
        (known, more) ->
            new Function(
                known.symbol(),
                known.isKernel(),
                known.start(),
                Signed.add(known.launches(), more.launches()),
                Signed.add(known.threads(), more.threads()),
                known.work()));
  }

  ExecutionProfile result() {
    Comparator<Function> byWork =
        Comparator.comparingLong(function -> function.work().instructions());
    return new ExecutionProfile(
        List.copyOf(files.values()),
        functions.values().stream().sorted(byWork.reversed()).toList(),
        total);
  }
}
