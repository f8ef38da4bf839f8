package dev.offloadprof.format.merge;

import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** The files that went into a merged profile, and what their side files say. */
public record Provenance(List<Source> sources) {
  /**
   * One input file.
   *
   * @param info its side file, without the wave counts
   * @param indexedVersion the indexed version that its compiler reads, where that can be told
   * @param mayReadNext whether nothing rules out that the compiler reads the version after that
   */
  public record Source(
      Path file, Optional<ProfileInfo> info, OptionalInt indexedVersion, boolean mayReadNext) {
    public Source(Path file, Optional<ProfileInfo> info, OptionalInt indexedVersion) {
      this(file, info, indexedVersion, false);
    }

    /** The code object that was saved beside it. It may have been deleted since. */
    public Optional<Path> codeObject() {
      return info.flatMap(ProfileInfo::codeObject).map(file::resolveSibling);
    }
  }

  public Provenance {
    sources = List.copyOf(sources);
  }

  public List<Path> files() {
    return sources.stream().map(Source::file).toList();
  }

  public List<String> devices() {
    return distinct(ProfileInfo::devices);
  }

  public List<String> architectures() {
    return distinct(
        info -> info.architecture().isEmpty() ? List.of() : List.of(info.architecture()));
  }

  /** Each n for which some input counted 1 workgroup in 2^n. It is 0 for exact counts. */
  public List<Integer> samplingBits() {
    return distinct(info -> info.samplingBits().stream().boxed().toList());
  }

  /** Whether some input is known to have left workgroups out. */
  public boolean sampled() {
    return samplingBits().stream().anyMatch(bits -> bits > 0);
  }

  /** Whether some device profile does not know its sampling, as with a stock device runtime. */
  public boolean samplingUnknown() {
    return sources.stream()
        .flatMap(source -> source.info().stream())
        .anyMatch(info -> info.samplingBits().isEmpty());
  }

  /** Whether some input was written while kernels ran, so that derived counts can be negative. */
  public boolean inFlight() {
    return sources.stream()
        .flatMap(source -> source.info().stream())
        .anyMatch(ProfileInfo::inFlight);
  }

  /** Whether some input's uniform counts and waves were scaled up from a sample of workgroups. */
  public boolean wavesEstimated() {
    return sources.stream()
        .flatMap(source -> source.info().stream())
        .anyMatch(ProfileInfo::wavesEstimated);
  }

  /** The newest indexed version that the compilers of all inputs read. */
  public int indexedVersion() {
    // An input that cannot tell is most likely of the same compiler as one that can.
    boolean someAreSure =
        sources.stream().anyMatch(each -> each.indexedVersion().isPresent() && !each.mayReadNext());
    return sources.stream()
        .filter(each -> each.indexedVersion().isPresent())
        .mapToInt(
            each -> each.indexedVersion().getAsInt() + (someAreSure && each.mayReadNext() ? 1 : 0))
        .min()
        .orElse(IndexedVersions.WITH_SHORT_HASHES);
  }

  private <T extends Comparable<T>> List<T> distinct(Function<ProfileInfo, List<T>> part) {
    return sources.stream()
        .flatMap(source -> source.info().stream())
        .flatMap(info -> part.apply(info).stream())
        .distinct()
        .sorted()
        .toList();
  }
}
