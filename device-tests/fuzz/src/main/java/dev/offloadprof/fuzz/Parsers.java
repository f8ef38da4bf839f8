package dev.offloadprof.fuzz;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.internal.coverage.CoverageMappingReader;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.format.internal.coverage.TestVectors;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.ProfileInput;
import dev.offloadprof.format.merge.ProfileMerger;
import dev.offloadprof.format.merge.TextProfileWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Takes each kind of input through all that the product does with it. */
final class Parsers {
  private static final byte[] MCDC_BITMAP = {-1, 0x55, -1, 0x33, 1, 2, 4, 8, 16, 32, 64, -128};

  @FunctionalInterface
  interface Attempt {
    void run() throws IOException;
  }

  private Parsers() {}

  /** Why the input is refused, if it is. A parser may throw only its module's own exception. */
  static Optional<String> refusal(Attempt attempt) throws IOException {
    try {
      attempt.run();
      return Optional.empty();
    } catch (CodeObjectException | ProfileFormatException refused) {
      return Optional.of(Objects.requireNonNull(refused.getMessage()));
    }
  }

  static void codeObjects(List<CodeObject> codeObjects) throws IOException {
    for (CodeObject code : codeObjects) {
      code.buildId();
      code.sourceChecksums();
      code.compilerMajorVersion();
      code.coverage();
      Optional<Instrumentation> profile = code.instrumentation();
      if (profile.isPresent()) {
        ProfileNames.decode(profile.get().names());
      }
      code.bytes();
      code.cubinKernels();
      counterMaps(code);
    }
  }

  static void counterMaps(CodeObject code) throws CodeObjectException {
    for (CounterMap map : code.counterMaps()) {
      for (CountedFunction function : map.functions()) {
        if (function instanceof ProfiledFunction profiled) {
          profiled.threads(new long[function.counterCount()]);
        }
      }
    }
  }

  /** The runtime's reader; the merger has one of its own. */
  static void rawProfiles(Path file) throws IOException {
    for (RawProfile profile : RawProfileReader.read(file)) {
      RawProfileWriter.write(profile, nowhere());
    }
  }

  /** Adds the file once for each weight. */
  static MergedProfile merge(Path file, long... weights) throws IOException {
    List<ProfileInput> inputs =
        Arrays.stream(weights).mapToObj(weight -> new ProfileInput(file, weight)).toList();
    return new ProfileMerger(_ -> {}).threads(1).merge(inputs);
  }

  static void write(MergedProfile profile) throws IOException {
    IndexedProfileWriter.write(profile, 14, nowhere(), _ -> {});
    TextProfileWriter.write(profile, nowhere(), _ -> {});
  }

  static void info(Path file) throws IOException {
    ProfileInfo.read(file).write(nowhere());
  }

  static void coverage(CoverageSections sections) throws ProfileFormatException {
    for (FunctionMapping function :
        CoverageMappingReader.read(
            sections.covmap(), sections.covfun(), ProfileNames.decode(sections.names()))) {
      Expressions.Values counts =
          function.expressions().evaluate(new long[function.counterCount()]);
      Region.Decision decision = null;
      List<Region.Condition> conditions = new ArrayList<>();
      for (Region region : function.regions()) {
        counts.of(region.counter());
        counts.of(region.falseCounter());
        if (region.mcdc() instanceof Region.Decision next) {
          decision = next;
          conditions.clear();
        } else if (decision != null && region.mcdc() instanceof Region.Condition condition) {
          conditions.add(condition);
          if (conditions.size() == decision.conditions()) {
            TestVectors.independentConditions(
                TestVectors.executed(decision, conditions, MCDC_BITMAP));
          }
        }
      }
    }
  }

  private static WritableByteChannel nowhere() {
    return Channels.newChannel(OutputStream.nullOutputStream());
  }
}
