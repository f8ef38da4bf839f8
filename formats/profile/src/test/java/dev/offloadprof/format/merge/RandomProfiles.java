package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfiles;
import dev.offloadprof.format.ValueSites;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Generates raw profiles for properties. */
final class RandomProfiles {
  private RandomProfiles() {}

  /**
   * Profiles of some of twelve functions, whose shapes follow from their numbers, so that any two
   * profiles can be merged.
   */
  static Arbitrary<RawProfile> any(Arbitrary<Long> counts, Arbitrary<Boolean> measured) {
    Arbitrary<List<Integer>> numbers =
        Arbitraries.integers().between(0, 11).list().uniqueElements().ofMinSize(1).ofMaxSize(5);
    return Combinators.combine(numbers, counts.list().ofSize(120), measured)
        .as(RandomProfiles::assemble);
  }

  private static RawProfile assemble(List<Integer> numbers, List<Long> pool, boolean measured) {
    List<String> names = numbers.stream().map(n -> "é.cu;f" + n).toList();
    List<RawFunction> functions =
        numbers.stream()
            .map(
                n ->
                    new RawFunction(
                        ProfileNames.nameRef("é.cu;f" + n),
                        RawProfiles.HASH + n,
                        n + 1,
                        n % 3 * 5,
                        ValueSites.of(n % 2, n % 4 == 0 ? 9 : 0, 0)))
            .toList();
    long[] counts = new long[functions.stream().mapToInt(RawFunction::counterCount).sum()];
    long[] uniform = new long[counts.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = pool.get(i);
      // Near the threshold of nine tenths.
      uniform[i] =
          counts[i] - Long.divideUnsigned(counts[i], 8 + Math.floorMod(pool.get(60 + i), 5));
    }
    byte[] bitmap = new byte[functions.stream().mapToInt(RawFunction::bitmapByteCount).sum()];
    for (int i = 0; i < bitmap.length; i++) {
      bitmap[i] = pool.get(119 - i).byteValue();
    }
    return new RawProfile(
        11,
        ProfileFlags.IR,
        functions,
        ProfileNames.encode(names),
        new byte[] {1, 2, (byte) numbers.size()},
        measured ? 64 : 0,
        1,
        counts,
        measured ? uniform : null,
        bitmap);
  }
}
