package dev.offloadprof.format.merge;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.UniformCountsFile;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.format.internal.RawSections;
import dev.offloadprof.format.internal.RawShape;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sums raw files on one thread, with flat sums for the programs that it has seen lately. */
final class RawFileAdder {
  private static final Pattern SAVED_CODE_NAME = Pattern.compile(".*-([0-9a-f]{16})\\.\\w+");

  private static final int MAX_OPEN_PROGRAMS = 64;

  /** A program, its sums so far, and room to read the next profile into. */
  private static final class Open {
    final RawProgram program;
    final Map<RawGroup.Key, RawGroup> groups = new HashMap<>();
    final long[] cells;
    final long[] uniform;

    Open(RawProgram program) {
      this.program = program;
      cells = new long[program.shape.cellCount()];
      uniform = new long[program.shape.hasUniform() ? cells.length : 0];
    }
  }

  /** One profile of a file, checked but not yet added. */
  @SuppressWarnings("ArrayRecordComponent")
  record Checked(RawSections raw, RawProgram program, ValueProfile[] values, List<byte[]> ids) {}

  private final SlotFolding folding;
  private final Consumer<ProfilePart> sink;

  /** The most recently used first. */
  private final List<Open> open = new ArrayList<>();

  RawFileAdder(SlotFolding folding, Consumer<ProfilePart> sink) {
    this.folding = folding;
    this.sink = sink;
  }

  /** Adds all the profiles in a file, or none if it is damaged, and returns them. */
  List<Checked> add(ProfileInput input, int position, ByteBuffer bytes, Optional<ProfileInfo> info)
      throws IOException {
    List<Checked> profiles = new ArrayList<>();
    for (Input in = new Input(bytes); profiles.isEmpty() || in.skipZeros(); ) {
      profiles.add(check(in, profiles, info));
    }
    long[] sideUniform = readUniformCountsFile(input.path(), profiles);
    int cell = 0;
    for (Checked profile : profiles) {
      Open target = open(profile.program);
      int end = cell + target.cells.length;
      long[] uniform = sideUniform == null ? null : Arrays.copyOfRange(sideUniform, cell, end);
      Counts slotted = read(profile, target, uniform, info);
      int slots = profile.program.shape.slots();
      // A slotted profile without uniform counters still shows which slots counted whole waves.
      boolean guesses =
          slots > 1
              && slotted.uniform() == null
              && info.map(ProfileInfo::uniformityMeasured).orElse(true);
      byte[] verdicts = guesses ? folding.verdicts(target.cells, slots) : new byte[0];
      Counts counts = folding.fold(slotted, slots);
      if (input.weight() != 1) {
        counts.multiply(input.weight());
        Arrays.stream(profile.values).forEach(values -> values.scale(input.weight()));
      }
      RawGroup.Key key =
          new RawGroup.Key(
              counts.uniform() != null,
              counts.waves() != null,
              guesses,
              counts.waveSize(),
              KindSum.partKey(profile.raw.flags(), profile.ids));
      target
          .groups
          .computeIfAbsent(key, absent -> new RawGroup(profile.program, key, position))
          .add(counts, verdicts, profile.values, profile.ids);
      cell = end;
    }
    return profiles;
  }

  /** Hands over what has been summed. */
  void flush() {
    while (!open.isEmpty()) {
      closeOldest();
    }
  }

  private Checked check(Input in, List<Checked> earlier, Optional<ProfileInfo> info)
      throws IOException {
    RawSections raw = RawSections.read(in);
    RawProgram program = programOf(raw, earlier, in.heap());
    ValueProfile[] values = new ValueProfile[program.withValueSites.length];
    RawAddresses addresses = new RawAddresses(raw, in.heap());
    for (int i = 0; i < values.length; i++) {
      values[i] = ValueProfile.read(in, addresses);
      RawFunction function = program.functions.get(program.withValueSites[i]);
      for (int kind = 0; kind < ValueSites.KINDS; kind++) {
        if (values[i].sites(kind).size() != function.valueSites().ofKind(kind)) {
          throw new MalformedException("damaged: value data does not match its function");
        }
      }
    }
    List<byte[]> ids = RawSections.splitBinaryIds(in.over(raw.binaryIds()));
    return new Checked(raw, program, values, ids.isEmpty() ? idInSideFile(info) : ids);
  }

  /**
   * The name of a saved code object holds its hash, which serves as the id of one that has none.
   */
  private static List<byte[]> idInSideFile(Optional<ProfileInfo> info) {
    Matcher name = SAVED_CODE_NAME.matcher(info.flatMap(ProfileInfo::codeObject).orElse(""));
    return name.matches() ? List.of(HexFormat.of().parseHex(name.group(1))) : List.of();
  }

  private RawProgram programOf(RawSections raw, List<Checked> earlier, HeapBudget heap)
      throws IOException {
    // A program and its libraries take turns in a file that many runs have appended to.
    for (int i = earlier.size() - 1; i >= Math.max(0, earlier.size() - MAX_OPEN_PROGRAMS); i--) {
      if (earlier.get(i).program.matches(raw)) {
        return earlier.get(i).program;
      }
    }
    for (Open candidate : open) {
      if (candidate.program.matches(raw)) {
        return candidate.program;
      }
    }
    return new RawProgram(raw, heap);
  }

  @SuppressWarnings("ReferenceEquality")
  private Open open(RawProgram program) {
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).program == program) {
        open.add(0, open.remove(i));
        return open.get(0);
      }
    }
    if (open.size() == MAX_OPEN_PROGRAMS) {
      closeOldest();
    }
    open.add(0, new Open(program));
    return open.get(0);
  }

  private void closeOldest() {
    open.remove(open.size() - 1).groups.values().forEach(group -> sink.accept(group.split()));
  }

  private static long @Nullable [] readUniformCountsFile(Path profile, List<Checked> profiles)
      throws IOException {
    Path file = UniformCountsFile.pathFor(profile);
    if (profiles.stream().anyMatch(p -> p.raw.layout().has(RawLayout.Field.UNIFORM_POINTER))
        || !Files.exists(file)) {
      return null;
    }
    long[] uniform = UniformCountsFile.read(file);
    long cells = profiles.stream().mapToLong(p -> p.program.shape.cellCount()).sum();
    if (uniform.length != cells) {
      throw new MalformedException(
          "it has %d counters, but %s has %d; remove that file if it is from another build"
              .formatted(cells, file, uniform.length));
    }
    return uniform;
  }

  /** Byte coverage is added and not ORed, as llvm-profdata does. */
  private static Counts read(
      Checked profile, Open room, long @Nullable [] sideUniform, Optional<ProfileInfo> info) {
    RawShape shape = profile.program.shape;
    shape.readCounters(profile.raw.counters(), room.cells);
    byte[] bitmap = new byte[shape.bitmapSize()];
    shape.readBitmap(profile.raw.bitmap(), bitmap);
    Counts counts = new Counts(room.cells, bitmap, false);
    if (shape.hasUniform()) {
      shape.readUniform(profile.raw.uniform(), room.uniform);
    } else if (sideUniform == null) {
      return counts;
    }
    int waveSize = profile.raw.waveSize();
    return counts.withWaves(
        shape.hasUniform() ? room.uniform : sideUniform,
        // Copied, since a weight changes it and one side file can serve several profiles.
        info.flatMap(known -> known.wavesFor(room.cells)).map(long[]::clone).orElse(null),
        waveSize != 0 ? waveSize : info.map(ProfileInfo::waveSize).orElse(0));
  }
}
