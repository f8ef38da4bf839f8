package dev.offloadprof.compiler;

import dev.offloadprof.format.internal.RawLayout;
import java.util.Set;

/**
 * What one clang does with the device code of one vendor, as {@link Probe} saw it.
 *
 * @param rawVersion the version of its raw profiles; 0 if it cannot instrument this code
 */
record Dialect(int rawVersion, Set<Trait> traits) {
  enum Trait {
    /** A count is a call to a device runtime. Otherwise it is an atomic add for each lane. */
    CALLS_RUNTIME,
    /** It has the option {@code -offload-pgo-sampling}. */
    SAMPLES,
    /** It would call value-profiling functions, which no device has. */
    PROFILES_VALUES,
    MCDC,
    /** The driver hands its profile flags on to device code. */
    DRIVER_PASSES_FLAGS,
    /** The compiler proper must be told which kind of instrumentation a profile came from. */
    NAMES_PROFILE_KIND,
    /** NVIDIA's library can be told to round square roots correctly. */
    CONFIGURES_LIBDEVICE
  }

  boolean instruments() {
    return RawLayout.ofVersion(rawVersion).isPresent();
  }

  /** Why it does not {@link #instruments instrument}, to follow the compiler's name. */
  String obstacle(Vendor vendor) {
    return rawVersion == 0
        ? "cannot instrument %s kernels.".formatted(vendor)
        : "emits raw profile version %d, which this offloadprof does not know."
            .formatted(rawVersion);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
