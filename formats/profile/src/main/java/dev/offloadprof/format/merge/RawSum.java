package dev.offloadprof.format.merge;

import dev.offloadprof.format.RawFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The sum of raw profiles of one program that measured the same things, as flat arrays. */
final class RawSum {
  private final RawProgram program;
  private final RawSample.Measured measured;
  private final int firstInput;
  private final FlatSum counts;
  private final FlatSum uniform;
  private final FlatSum waves;
  private final byte[] verdicts;
  private final byte[] bitmap;
  private final ValueProfile[] values;
  private final Symbols symbols = new Symbols();

  RawSum(RawProgram program, RawSample.Measured measured, int firstInput) {
    this.program = program;
    this.measured = measured;
    this.firstInput = firstInput;
    int size = program.counterCount();
    counts = new FlatSum(size);
    uniform = new FlatSum(measured.uniform() ? size : 0);
    waves = new FlatSum(measured.waves() ? size : 0);
    verdicts = FunctionProfile.allUniform(measured.verdicts() ? size : 0);
    bitmap = new byte[program.shape.bitmapSize()];
    values = new ValueProfile[program.withValueSites.length];
    Arrays.setAll(values, _ -> new ValueProfile());
    symbols.vtableNames.putAll(program.vtableNames);
  }

  void add(RawSample sample, List<byte[]> binaryIds, long weight) {
    counts.add(sample.counts(), weight);
    if (sample.uniform() != null) {
      uniform.add(sample.uniform(), weight);
    }
    if (sample.waves() != null) {
      waves.add(sample.waves(), weight);
    }
    byte[] sampleVerdicts = sample.verdicts();
    for (int i = 0; sampleVerdicts != null && i < verdicts.length; i++) {
      verdicts[i] &= sampleVerdicts[i];
    }
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] |= sample.bitmap()[i];
    }
    for (int i = 0; i < values.length; i++) {
      if (weight != 1) {
        sample.values()[i].scale(weight);
      }
      values[i].absorb(sample.values()[i]);
    }

    symbols.binaryIds.addAll(binaryIds);
  }

  /** Cuts the arrays into functions. */
  ProfilePart split() {
    List<FunctionProfile> functions = new ArrayList<>();
    int counter = 0;
    int bitmapByte = 0;
    for (RawFunction raw : program.shape.functions()) {
      FunctionProfile function = function(program.names.get(functions.size()), raw, counter);
      if (raw.bitmapByteCount() > 0) {
        function.bitmap =
            Arrays.copyOfRange(bitmap, bitmapByte, bitmapByte + raw.bitmapByteCount());
      }
      functions.add(function);
      counter += raw.counterCount();
      bitmapByte += raw.bitmapByteCount();
    }
    for (int i = 0; i < values.length; i++) {
      functions.get(program.withValueSites[i]).values = values[i];
    }
    return new ProfilePart(program.flags, functions, symbols);
  }

  private FunctionProfile function(String name, RawFunction raw, int start) {
    int size = raw.counterCount();
    FunctionProfile function =
        new FunctionProfile(name, raw.nameRef(), raw.hash(), counts.copy(start, size));
    function.firstInput = firstInput;
    if (measured.uniform()) {
      function.waveCounts =
          new WaveCounts(
              counts.copy(start, size),
              uniform.copy(start, size),
              measured.waves() ? waves.copy(start, size) : null,
              measured.waveSize());
    }
    if (measured.verdicts()) {
      function.verdicts = FunctionProfile.allUniform(size);
      for (int i = 0; i < size; i++) {
        if (!FunctionProfile.isMarkedUniform(verdicts, start + i)) {
          FunctionProfile.markDivergent(function.verdicts, i);
        }
      }
    }
    return function;
  }
}
