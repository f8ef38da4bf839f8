package dev.offloadprof.cli;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.Provenance;
import java.util.stream.Collectors;

/** Describes a merged profile to its user. */
final class ProfileWords {
  private ProfileWords() {}

  /** Such as "IR profile of 4 functions from 2 files, counted on NVIDIA H100". */
  static String summary(MergedProfile profile) {
    Provenance provenance = profile.provenance();
    StringBuilder words = new StringBuilder(ProfileFlags.describe(profile.flags()));
    words.append(" profile of ").append(plural(profile.sourceFunctions().size(), "function"));
    words.append(" from ").append(plural(provenance.sources().size(), "file"));
    if (!provenance.devices().isEmpty()) {
      words.append(", counted on ").append(String.join(" and ", provenance.devices()));
    }
    if (provenance.sampled()) {
      words.append(", sampled (1 workgroup in ");
      words.append(
          provenance.samplingBits().stream()
              .map(bits -> Long.toString(1L << bits))
              .collect(Collectors.joining(" or ")));
      words.append(')');
    } else if (provenance.samplingUnknown()) {
      words.append(", perhaps sampled");
    }
    words.append(provenance.wavesEstimated() ? ", with uniformity from a sample" : "");
    return words.append(provenance.inFlight() ? ", read while kernels ran" : "").toString();
  }

  static String plural(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
