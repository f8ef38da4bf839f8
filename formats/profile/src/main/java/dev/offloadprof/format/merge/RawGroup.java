package dev.offloadprof.format.merge;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.RawFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Raw profiles of one program, added as flat arrays. That is much faster than adding them function
 * by function, so they are cut into functions only once, at the end.
 */
final class RawGroup {
  /**
   * Profiles share a group if they measured the same things in the same code. So one that lacks a
   * measure takes it only from the functions that ran in it.
   */
  record Key(boolean uniform, boolean waves, boolean verdicts, int waveSize, String code) {}

  private final RawProgram program;
  private final int firstInput;
  private final Counts counts;
  private final byte[] verdicts;
  private final ValueProfile[] values;
  private final Symbols symbols = new Symbols();

  RawGroup(RawProgram program, Key key, int firstInput) {
    this.program = program;
    this.firstInput = firstInput;
    int size = program.counterCount();
    counts = new Counts(new long[size], new byte[program.shape.bitmapSize()], false);
    verdicts = FunctionProfile.allUniform(key.verdicts() ? size : 0);
    values = new ValueProfile[program.withValueSites.length];
    Arrays.setAll(values, site -> new ValueProfile());
    symbols.vtableNames.putAll(program.vtableNames);
  }

  /** {@code moreVerdicts} has a bit for each counter if the key says so, and is empty otherwise. */
  void add(Counts more, byte[] moreVerdicts, ValueProfile[] moreValues, List<byte[]> binaryIds) {
    counts.add(more);
    for (int i = 0; i < verdicts.length; i++) {
      verdicts[i] &= moreVerdicts[i];
    }
    for (int i = 0; i < values.length; i++) {
      values[i].absorb(moreValues[i]);
    }
    symbols.binaryIds.addAll(binaryIds);
  }

  ProfilePart split() {
    List<FunctionProfile> functions = new ArrayList<>();
    int firstCounter = 0;
    for (Counts part : counts.split(program.functions)) {
      RawFunction raw = program.functions.get(functions.size());
      FunctionProfile function =
          new FunctionProfile(program.names.get(functions.size()), raw.nameRef(), raw.hash(), part);
      function.firstInput = firstInput;
      if (verdicts.length > 0) {
        function.verdicts = verdictsOf(firstCounter, raw.counterCount());
      }
      functions.add(function);
      firstCounter += raw.counterCount();
    }
    for (int i = 0; i < values.length; i++) {
      functions.get(program.withValueSites[i]).values = values[i];
    }
    return new ProfilePart(program.flags, functions, symbols);
  }

  private byte[] verdictsOf(int firstCounter, int size) {
    byte[] part = FunctionProfile.allUniform(size);
    for (int i = 0; i < size; i++) {
      if (!FunctionProfile.isMarkedUniform(verdicts, firstCounter + i)) {
        FunctionProfile.markDivergent(part, i);
      }
    }
    return part;
  }
}
