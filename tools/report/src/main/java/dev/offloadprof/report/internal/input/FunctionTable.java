package dev.offloadprof.report.internal.input;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.report.Progress;
import dev.offloadprof.report.ReportException;
import dev.offloadprof.report.internal.Parallel;
import dev.offloadprof.report.internal.model.Counts;
import dev.offloadprof.report.internal.model.FunctionCoverage;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.names.Demangler;
import dev.offloadprof.report.internal.output.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The functions of all code objects, and the counts that the profiles give them. Two are the same
 * function only if their counters stand for the same text.
 */
final class FunctionTable {
  private static final int FUNCTIONS_PER_TASK = 100;

  private static final class Entry {
    final FunctionMapping mapping;
    final Path object;

    /** Null while no profile has it. */
    @Nullable Counts counts;

    /** The part of the counts that the code objects of each mapping made. */
    final Map<Integer, Counts> byBuild = new HashMap<>(2);

    /** The record last added, which a second code object with this function must not add again. */
    @Nullable FunctionProfile lastRecord;

    /** Whether a profile has its name, under whichever hash. */
    boolean isNamed;

    Entry(FunctionMapping mapping, Path object) {
      this.mapping = mapping;
      this.object = object;
    }
  }

  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, List<Entry>> byName = new HashMap<>();
  private final Consumer<String> warnings;
  private final Run run;
  private final SourcePaths paths;

  FunctionTable(SourcePaths paths, Run run, Consumer<String> warnings) {
    this.run = run;
    this.paths = paths;
    this.warnings = warnings;
  }

  /** Makes an object's functions part of the report, whether or not a profile has them. */
  void add(MappedObject object) {
    for (FunctionMapping mapping : object.functions()) {
      entryOf(mapping, object.file())
          .byBuild
          .putIfAbsent(object.mappingId(), Counts.neverRan(mapping.counterCount()));
    }
  }

  /**
   * Adds a profile's counts to the objects that it may come from, and returns those that it fits.
   */
  List<MappedObject> count(Pairing pairing) throws ReportException {
    MergedProfile profile = pairing.profile();
    List<MappedObject> objects = pairing.objects();
    IdentityHashMap<FunctionProfile, Entry> owners = new IdentityHashMap<>();
    Set<FunctionProfile> used = owners.keySet();
    List<Entry> ofOtherHash = new ArrayList<>();
    List<MappedObject> fitting = new ArrayList<>();
    for (MappedObject object : objects) {
      boolean fits = false;
      for (FunctionMapping mapping : object.functions()) {
        Entry entry = entryOf(mapping, object.file());
        FunctionProfile record = profile.find(mapping.nameRef(), mapping.hash()).orElse(null);
        if (record != null && !mapping.isPlaceholder()) {
          Entry owner = owners.put(record, entry);
          if (owner != null && !owner.equals(entry) && countsOf(record).ran()) {
            throw ambiguous(
                profile,
                nameOf(entry) + " is other code in " + owner.object + " than in " + object.file());
          }
          addCounts(entry, object.mappingId(), record, profile);
          fits = true;
        } else if (!profile.named(mapping.nameRef()).isEmpty()) {
          entry.isNamed = true;
          ofOtherHash.add(entry);
        }
      }
      if (fits) {
        fitting.add(object);
      }
    }
    for (Entry entry : ofOtherHash) {
      if (!entry.mapping.isPlaceholder()
          && Collections.disjoint(used, profile.named(entry.mapping.nameRef()))) {
        throw mismatch(profile, entry.object, nameOf(entry) + " has another hash");
      }
    }
    if (fitting.isEmpty()
        && !profile.functions().isEmpty()
        && !mayRunUnmapped(objects)
        && !RewrittenCode.fits(profile, objects)) {
      throw mismatch(profile, objects.getFirst().file(), "they have no function in common");
    }
    if (pairing.hasStrangers() && used.size() == profile.functions().size()) {
      throw ambiguous(profile, "it also holds counts of another build of the same functions");
    } else if (pairing.hasStrangers()) {
      warnings.accept(
          CoverageLoader.nameOf(profile)
              + " also holds counts of code that is not among the inputs. Name that with --object too,"
              + " so that functions of one name can be told apart.");
    } else if (used.size() < profile.functions().size()) {
      warnOfStaleRecords(profile, used);
    }
    return fitting;
  }

  /** An object may hold nothing but code from system headers, which counts but has no mapping. */
  private static boolean mayRunUnmapped(List<MappedObject> objects) {
    for (MappedObject object : objects) {
      if (!object.counterMaps().isEmpty()) {
        return false;
      }
      for (FunctionMapping mapping : object.functions()) {
        if (!mapping.isPlaceholder()) {
          return false;
        }
      }
    }
    return true;
  }

  private void warnOfStaleRecords(MergedProfile profile, Set<FunctionProfile> used) {
    for (FunctionProfile record : profile.functions()) {
      if (!used.contains(record) && !Collections.disjoint(used, profile.named(record.nameRef()))) {
        warnings.accept(
            "Some counts of "
                + Words.printable(Demangler.demangle(record.name()))
                + " come from a build whose code object is not among the inputs, and are left out.");
        return;
      }
    }
  }

  private Entry entryOf(FunctionMapping mapping, Path object) {
    List<Entry> namesakes = byName.get(mapping.name());
    if (namesakes == null) {
      namesakes = new ArrayList<>(1);
      byName.put(mapping.name(), namesakes);
    }
    for (Entry entry : namesakes) {
      if (isSameCode(entry.mapping, mapping)) {
        return entry;
      }
    }
    Entry entry = new Entry(mapping, object);
    namesakes.add(entry);
    entries.add(entry);
    return entry;
  }

  @SuppressWarnings("ReferenceEquality") // It only saves time.
  private boolean isSameCode(FunctionMapping a, FunctionMapping b) {
    return a == b
        || (a.hash() == b.hash()
            && a.counterCount() == b.counterCount()
            && a.regions().equals(b.regions())
            && a.files().stream()
                .map(paths::keyOf)
                .toList()
                .equals(b.files().stream().map(paths::keyOf).toList()));
  }

  private static void addCounts(
      Entry entry, int build, FunctionProfile record, MergedProfile profile)
      throws ReportException {
    if (record.equals(entry.lastRecord)) {
      return;
    }
    entry.lastRecord = record;
    Counts counts = countsOf(record);
    if (counts.counters().length < entry.mapping.counterCount()
        || (entry.counts != null && !entry.counts.hasShapeOf(counts))) {
      throw mismatch(profile, entry.object, nameOf(entry) + " has other counters");
    }
    entry.counts = entry.counts == null ? counts : entry.counts.plus(counts);
    entry.byBuild.merge(build, counts, Counts::plus);
  }

  private static Counts countsOf(FunctionProfile record) {
    WaveCounts waves = record.waveCounts().orElse(null);
    // Waves that only some of the runs measured do not describe their sum.
    if (waves == null || !Arrays.equals(waves.total(), record.counts())) {
      return new Counts(signed(record.counts()), null, null, 0, record.bitmap());
    }
    return new Counts(
        signed(record.counts()),
        signed(waves.uniform()),
        waves.waves() == null ? null : signed(waves.waves()),
        waves.waveSize(),
        record.bitmap());
  }

  private static long[] signed(long[] unsigned) {
    long[] signed = new long[unsigned.length];
    for (int i = 0; i < signed.length; i++) {
      signed[i] = unsigned[i] < 0 ? Long.MAX_VALUE : unsigned[i];
    }
    return signed;
  }

  List<FunctionCoverage> functions(Progress progress) throws IOException {
    List<Entry> reported = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      if (entry.counts != null) {
        run.note(entry.counts);
        reported.add(entry);
      } else if (!isRedundant(entry)) {
        reported.add(entry);
      }
    }
    FunctionCoverage[] functions = new FunctionCoverage[reported.size()];
    Parallel.forEach(
        "Computing coverage",
        Math.ceilDiv(functions.length, FUNCTIONS_PER_TASK),
        progress,
        task -> {
          int first = task * FUNCTIONS_PER_TASK;
          for (int i = first; i < Math.min(first + FUNCTIONS_PER_TASK, functions.length); i++) {
            functions[i] = coverageOf(reported.get(i));
          }
        });
    return List.of(functions);
  }

  private static FunctionCoverage coverageOf(Entry entry) throws ReportException {
    Counts counts = entry.counts;
    try {
      return new FunctionCoverage(
          entry.mapping,
          counts != null ? counts : Counts.neverRan(entry.mapping.counterCount()),
          entry.byBuild);
    } catch (ProfileFormatException e) {
      throw new ReportException(entry.object + ": in " + nameOf(entry) + ", " + e.getMessage(), e);
    }
  }

  /**
   * Whether it only marks the text of an unused function, which some other code object does use.
   */
  private boolean isRedundant(Entry entry) {
    if (!entry.mapping.isPlaceholder()) {
      return false;
    }
    for (Entry other : byName.getOrDefault(entry.mapping.name(), List.of())) {
      if (!other.mapping.isPlaceholder()
          && paths.keyOf(other.mapping.file()).equals(paths.keyOf(entry.mapping.file()))) {
        return true;
      }
    }
    return entry.isNamed;
  }

  private static ReportException ambiguous(MergedProfile profile, String cause) {
    return new ReportException(
        CoverageLoader.nameOf(profile)
            + ": cannot tell which code its counts belong to, since "
            + cause
            + ". Report on the raw profiles, or on what \"offloadprof merge\" makes of them without --text.");
  }

  private static String nameOf(Entry entry) {
    return Words.printable(Demangler.demangle(entry.mapping.symbol()));
  }

  static ReportException mismatch(MergedProfile profile, Path object, String cause) {
    return new ReportException(
        CoverageLoader.nameOf(profile)
            + ": does not match the code object "
            + object
            + ": "
            + cause
            + ". Run again with this build, or name the build that ran with --object.");
  }
}
