package dev.offloadprof.spark.internal;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.ValueSites;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;

/** The files of a code object with one function, whose "code" is noise that does not compress. */
record FakeCode(CodeProfile profile, int counters) {
  static final String NAME = "gfx942-1.profraw";
  static final String OBJECT = "gfx942-1.hsaco";

  static FakeCode of(int version, long flags, int counters, int objectBytes) {
    RawFunction function =
        new RawFunction(ProfileNames.nameRef("kernel"), 7, counters, 1, ValueSites.NONE);
    long[] stale = new long[counters];
    stale[0] = 1;
    RawProfile raw =
        new RawProfile(
            version,
            flags,
            List.of(function),
            ProfileNames.encode(List.of("kernel")),
            new byte[0],
            0,
            1,
            stale,
            null,
            new byte[] {64});
    ProfileInfo info =
        new ProfileInfo(
            List.of(),
            "gfx942",
            OptionalInt.of(23),
            OptionalInt.empty(),
            Optional.of(OBJECT),
            OptionalInt.of(0),
            false,
            false,
            false,
            64,
            null,
            0,
            List.of());
    byte[] object = new byte[objectBytes];
    new Random(1).nextBytes(object);

    return new FakeCode(new CodeProfile(NAME, raw, info, object), counters);
  }

  Total total() throws IOException {
    return new Total(CodeFiles.decode(CodeFiles.encode(profile)));
  }

  static Delta delta(long... counters) {
    return new Delta(
        NAME,
        List.of("GPU"),
        false,
        new Counts(counters, new byte[1], false).withWaves(counters, counters, 64));
  }

  /** An executor's counts, which the test adds. */
  final class Source implements Sender.Source {
    final List<Delta> due = new ArrayList<>();

    @Override
    public List<Delta> take() {
      List<Delta> taken = List.copyOf(due);
      due.clear();
      return taken;
    }

    @Override
    public byte[] codeFiles(String code) throws IOException {
      return CodeFiles.encode(profile);
    }
  }
}
