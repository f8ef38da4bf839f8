package dev.offloadprof.report.internal.input;

import static java.util.stream.Collectors.toSet;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.WaveMap;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.WaveCounts;
import dev.offloadprof.report.internal.Caller;
import dev.offloadprof.report.internal.Refusal;
import dev.offloadprof.report.internal.model.BuildWaves;
import dev.offloadprof.report.internal.model.Launches;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Run;
import dev.offloadprof.report.internal.names.Demangler;
import dev.offloadprof.report.internal.output.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The functions of all code objects, and the counts that the profiles give them. Two are the same
 * function only if their counters stand for the same text.
 */
final class FunctionTable {
  private static final class Entry {
    final FunctionMapping mapping;
    final Path object;

    /** Null while no profile has it. */
    @Nullable Counts counts;

    final List<BuildWaves> builds = new ArrayList<>(0);
    final Launches launches = new Launches();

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
  private final LaunchProbes launches =
      new LaunchProbes((object, mapping) -> entryOf(mapping, object.file).launches);
  private final Caller caller;
  private final Run run;
  private final SourcePaths paths;

  FunctionTable(SourcePaths paths, Run run, Caller caller) {
    this.run = run;
    this.paths = paths;
    this.caller = caller;
  }

  /** Makes an object's functions part of the report, whether or not a profile has them. */
  void add(MappedObject object) {
    for (FunctionMapping mapping : object.functions) {
      entryOf(mapping, object.file);
    }
    launches.add(object);
  }

  /**
   * Adds a profile's counts to the objects that it may come from, and returns those that it fits.
   */
  List<MappedObject> count(Pairing pairing) throws Refusal {
    MergedProfile profile = pairing.profile();
    String name = ProfileFiles.nameOf(profile);
    List<MappedObject> objects = pairing.objects();
    IdentityHashMap<FunctionProfile, Entry> owners = new IdentityHashMap<>();
    Set<FunctionProfile> used = owners.keySet();
    List<Entry> ofOtherHash = new ArrayList<>();
    List<MappedObject> fitting = new ArrayList<>();
    for (MappedObject object : objects) {
      boolean fits = false;
      UnitWaves waves =
          new UnitWaves(
              object, key -> profile.find(key.nameRef(), key.hash()).map(FunctionTable::countsOf));
      for (FunctionMapping mapping : object.functions) {
        Entry entry = entryOf(mapping, object.file);
        FunctionProfile record = profile.find(mapping.nameRef(), mapping.hash()).orElse(null);
        if (record != null && !mapping.isPlaceholder()) {
          Entry owner = owners.put(record, entry);
          if (owner != null && !owner.equals(entry) && countsOf(record).hasCounted()) {
            throw ambiguous(
                name,
                nameOf(entry) + " is other code in " + owner.object + " than in " + object.file);
          }
          if (!record.equals(entry.lastRecord)) {
            entry.lastRecord = record;
            add(entry, countsOf(record), waves, name);
          }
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
        throw mismatch(name, entry.object, nameOf(entry) + " has another hash");
      }
    }
    if (fitting.isEmpty()
        && !profile.functions().isEmpty()
        && !mayRunUnmapped(objects)
        && !RewrittenCode.fits(profile, objects)) {
      throw mismatch(name, objects.get(0).file, "they have no function in common");
    }
    int functions = profile.sourceFunctions().size();
    if (pairing.hasStrangers() && used.size() == functions) {
      throw ambiguous(name, "it also holds counts of another build of the same functions");
    } else if (pairing.hasStrangers()) {
      caller.warn(
          name
              + " also holds counts of code that is not among the inputs. Name that with "
              + caller.options().objects()
              + " too, so that functions of one name can be told apart.");
    } else if (used.size() < functions) {
      warnOfStaleRecords(profile, used);
    }
    launches.count(
        objects,
        key -> profile.find(key.nameRef(), key.hash()).map(FunctionTable::countsOf),
        profile.functions().stream()
            .filter(each -> WaveMap.isProbes(each.name()))
            .map(FunctionProfile::hash)
            .collect(toSet()));
    return fitting;
  }

  /** Adds counts that this very object made, so that there is nothing to tell apart. */
  void count(MappedObject object, Map<FunctionKey, Counts> records) throws Refusal {
    UnitWaves waves = new UnitWaves(object, key -> Optional.ofNullable(records.get(key)));
    for (FunctionMapping mapping : object.functions) {
      Counts counts = records.get(new FunctionKey(mapping.nameRef(), mapping.hash()));
      if (counts != null && !mapping.isPlaceholder()) {
        add(entryOf(mapping, object.file), counts, waves, "The snapshot");
      }
    }
    launches.count(List.of(object), key -> Optional.ofNullable(records.get(key)), Set.of());
  }

  /** An object may hold nothing but code from system headers, which counts but has no mapping. */
  private static boolean mayRunUnmapped(List<MappedObject> objects) {
    return objects.stream()
        .allMatch(
            object ->
                object.counterMaps.isEmpty()
                    && object.functions.stream().allMatch(FunctionMapping::isPlaceholder));
  }

  private void warnOfStaleRecords(MergedProfile profile, Set<FunctionProfile> used) {
    for (FunctionProfile record : profile.functions()) {
      if (!used.contains(record) && !Collections.disjoint(used, profile.named(record.nameRef()))) {
        caller.warn(
            "Some counts of "
                + Words.printable(Demangler.demangle(record.name()))
                + " come from a build whose code object is not among the inputs, and are left out.");
        return;
      }
    }
  }

  private Entry entryOf(FunctionMapping mapping, Path object) {
    List<Entry> namesakes = byName.computeIfAbsent(mapping.name(), absent -> new ArrayList<>(1));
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
            && paths.keysOf(a.files()).equals(paths.keysOf(b.files())));
  }

  private void add(Entry entry, Counts counts, UnitWaves waves, String profile) throws Refusal {
    Counts sum =
        entry.counts != null
            ? entry.counts
            : zeros(counts.counters().length, counts.bitmap().length);
    if (counts.counters().length < entry.mapping.counterCount()
        || counts.counters().length != sum.counters().length
        || counts.bitmap().length != sum.bitmap().length) {
      throw mismatch(profile, entry.object, nameOf(entry) + " has other counters");
    }
    sum.add(counts);
    entry.counts = sum;
    waves.of(entry.mapping, counts).ifPresent(entry.builds::add);
  }

  private static Counts zeros(int counters, int bitmapBytes) {
    return new Counts(new long[counters], new byte[bitmapBytes], false);
  }

  private static Counts countsOf(FunctionProfile record) {
    Counts counts = new Counts(record.counts(), record.bitmap(), false);
    WaveCounts waves = record.waveCounts().orElse(null);
    // Waves that only some of the runs measured do not describe their sum.
    return waves != null && Arrays.equals(waves.total(), record.counts())
        ? counts.withWaves(waves.uniform(), waves.waves(), waves.waveSize())
        : counts;
  }

  List<MappedCounts> functions() {
    List<MappedCounts> functions = new ArrayList<>();
    for (Entry entry : entries) {
      if (entry.counts != null || !isRedundant(entry)) {
        Counts counts =
            entry.counts != null ? entry.counts : zeros(entry.mapping.counterCount(), 0);
        run.note(counts);
        functions.add(
            new MappedCounts(
                entry.mapping,
                counts,
                entry.builds,
                entry.launches.total(counts),
                entry.object.toString()));
      }
    }
    return functions;
  }

  /**
   * Whether it only marks the text of an unused function, which some other code object does use.
   */
  private boolean isRedundant(Entry entry) {
    if (!entry.mapping.isPlaceholder()) {
      return false;
    }
    String file = paths.keyOf(entry.mapping.file());
    return entry.isNamed
        || byName.getOrDefault(entry.mapping.name(), List.of()).stream()
            .map(other -> other.mapping)
            .anyMatch(other -> !other.isPlaceholder() && paths.keyOf(other.file()).equals(file));
  }

  private static Refusal ambiguous(String profile, String cause) {
    return new Refusal(
        profile
            + ": cannot tell which code its counts belong to, since "
            + cause
            + ". Report on the raw profiles, or on what \"offloadprof merge\" makes of them without --text.");
  }

  private static String nameOf(Entry entry) {
    return Words.printable(Demangler.demangle(entry.mapping.symbol()));
  }

  Refusal mismatch(String profile, Path object, String cause) {
    return new Refusal(
        profile
            + ": does not match the code object "
            + object
            + ": "
            + cause
            + ". Run again with this build, or name the build that ran with %s."
                .formatted(caller.options().objects()));
  }
}
