package dev.offloadprof.format.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfiles;
import dev.offloadprof.testing.Llvm23;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class MergePropertiesTest {
  private static final String SEED = "20260101";
  private static final BigInteger MAX = BigInteger.TWO.pow(64).subtract(BigInteger.valueOf(3));

  private Path folder;

  @BeforeProperty
  void createFolder() throws IOException {
    folder = Files.createTempDirectory("merge");
  }

  @AfterProperty
  void deleteFolder() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }

  /** With counts over the whole unsigned range, and some of them unmeasured. */
  @Provide
  Arbitrary<List<RawProfile>> profiles() {
    Arbitrary<Long> counts =
        Arbitraries.oneOf(Arbitraries.longs(), Arbitraries.longs().between(0, 1000));
    return RandomProfiles.any(counts, Arbitraries.of(true, false)).list().ofMinSize(1).ofMaxSize(6);
  }

  @Provide
  Arbitrary<List<RawProfile>> deviceProfiles() {
    return RandomProfiles.any(Arbitraries.longs().between(0, 1L << 40), Arbitraries.just(true))
        .list()
        .ofMinSize(1)
        .ofMaxSize(6);
  }

  @Property(seed = SEED, tries = 50)
  void rawProfilesRoundTrip(@ForAll("profiles") List<RawProfile> profiles) throws IOException {
    assertThat(RawProfileReader.read(joined(profiles)))
        .usingRecursiveComparison()
        .isEqualTo(profiles);
  }

  @Property(seed = SEED, tries = 50)
  void mergedProfilesRoundTrip(
      @ForAll("profiles") List<RawProfile> profiles,
      @ForAll @IntRange(min = 12, max = 14) int version)
      throws IOException {
    MergedProfile merged = merge(List.of(joined(profiles)), 1, 1);
    Path indexed = Merges.indexed(merged, version, folder.resolve("a.profdata"));
    Path text = Merges.text(merged, folder.resolve("a.proftext"));

    assertThat(Merges.indexed(merge(List.of(indexed), 1, 1), version, folder.resolve("b.profdata")))
        .hasSameBinaryContentAs(indexed);
    for (Path file : List.of(indexed, text)) {
      assertThat(Merges.text(merge(List.of(file), 1, 1), folder.resolve("b.proftext")))
          .hasSameBinaryContentAs(text);
    }
  }

  @Property(seed = SEED, tries = 50)
  void orderGroupingAndThreadsDoNotMatter(
      @ForAll("profiles") List<RawProfile> profiles, @ForAll Random random) throws IOException {
    Path inOneFile =
        Merges.indexed(merge(List.of(joined(profiles)), 1, 1), 14, folder.resolve("a.profdata"));
    List<Path> files = separate(profiles);
    Collections.shuffle(files, random);

    assertThat(Merges.indexed(merge(files, 1, 3), 14, folder.resolve("b.profdata")))
        .hasSameBinaryContentAs(inOneFile);
  }

  @Property(seed = SEED, tries = 50)
  void countsAreWeightedSumsThatSaturate(
      @ForAll("profiles") List<RawProfile> profiles,
      @ForAll @LongRange(min = 1, max = 3) long weight)
      throws IOException {
    Map<List<Long>, BigInteger> expected = new HashMap<>();
    for (RawProfile profile : profiles) {
      int cell = 0;
      for (RawFunction function : profile.functions()) {
        for (long i = 0; i < function.counterCount(); i++) {
          BigInteger twice = unsigned(profile.counters()[cell++]).multiply(unsigned(2 * weight));
          expected.merge(List.of(function.nameRef(), i), twice, BigInteger::add);
        }
      }
    }
    expected.replaceAll((_, sum) -> sum.min(MAX));
    List<Path> files = separate(profiles);
    files.addAll(List.copyOf(files));

    Map<List<Long>, BigInteger> actual = new HashMap<>();
    for (FunctionProfile function : merge(files, weight, 1).functions()) {
      for (int i = 0; i < function.counts().length; i++) {
        actual.put(List.of(function.nameRef(), (long) i), unsigned(function.counts()[i]));
      }
    }
    assertThat(actual).isEqualTo(expected);
  }

  @Property(seed = SEED, tries = 12)
  void deviceProfilesMergeAsInLlvm23(@ForAll("deviceProfiles") List<RawProfile> profiles)
      throws IOException {
    List<Path> files = separate(profiles);
    Path ours = Merges.indexed(Merges.merge(files), 14, folder.resolve("ours.profdata"));
    Path theirs = Llvm23.merge(folder.resolve("theirs.profdata"), files);

    assertThat(Llvm23.read(ours)).containsExactlyInAnyOrderElementsOf(Llvm23.read(theirs));
    assertThat(Merges.head(ours, 1)).isDeepEqualTo(Merges.head(theirs, 1));
  }

  @Property(seed = SEED, tries = 20)
  void damageIsReadOrRefusedByName(
      @ForAll("profiles") List<RawProfile> profiles, @ForAll Random random) throws IOException {
    Path raw = joined(profiles);
    MergedProfile merged = merge(List.of(raw), 1, 1);
    Path damaged = folder.resolve("damaged");
    for (Path file :
        List.of(
            raw,
            Merges.indexed(merged, 13 + random.nextInt(2), folder.resolve("a.profdata")),
            Merges.text(merged, folder.resolve("a.proftext")))) {
      byte[] whole = Files.readAllBytes(file);
      for (int i = 0; i < 30; i++) {
        byte[] bytes =
            Arrays.copyOf(whole, i % 5 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
        bytes[random.nextInt(bytes.length)] = (byte) (i % 2 == 0 ? -1 : random.nextInt());
        try {
          Merges.indexed(
              merge(List.of(Files.write(damaged, bytes)), 1, 1), 14, folder.resolve("out"));
        } catch (ProfileFormatException e) {
          assertThat(e).hasMessageMatching("(?s)(\\Q" + damaged + "\\E: |kind mismatch|none of).*");
        }
      }
    }
  }

  private static MergedProfile merge(List<Path> files, long weight, int threads)
      throws IOException {
    return new ProfileMerger(_ -> {})
        .threads(threads)
        .merge(files.stream().map(file -> new ProfileInput(file, weight)).toList());
  }

  private Path joined(List<RawProfile> profiles) throws IOException {
    return RawProfiles.write(folder.resolve("all.profraw"), profiles.toArray(RawProfile[]::new));
  }

  private List<Path> separate(List<RawProfile> profiles) throws IOException {
    List<Path> files = new ArrayList<>();
    for (RawProfile profile : profiles) {
      files.add(RawProfiles.write(folder.resolve(files.size() + ".profraw"), profile));
    }
    return files;
  }

  private static BigInteger unsigned(long value) {
    return new BigInteger(Long.toUnsignedString(value));
  }
}
