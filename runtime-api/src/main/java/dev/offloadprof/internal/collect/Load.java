package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One load of a code object on one device, and the GPU calls that it takes. Immutable, so that a
 * call that hangs and is given up cannot change any count.
 */
public final class Load {
  private final ProfiledCode code;
  private final DeviceModule module;
  private final DeviceCounters counters;
  private final @Nullable Shards shards;
  private final @Nullable ImageCheck check;
  private final LoadHooks.@Nullable Found found;

  private Load(
      ProfiledCode code,
      DeviceModule module,
      DeviceCounters counters,
      @Nullable Shards shards,
      @Nullable ImageCheck check,
      LoadHooks.@Nullable Found found) {
    this.code = code;
    this.module = module;
    this.counters = counters;
    this.shards = shards;
    this.check = check;
    this.found = found;
  }

  /** A module whose counters have been located, and which nothing has been done to yet. */
  record Located(
      ProfiledCode code,
      DeviceModule module,
      LoadHooks.@Nullable Found found,
      DeviceArray counters) {

    /** Tells loads apart: device addresses are unique in the process, over all devices. */
    long address() {
      return counters.pieces().get(0).address();
    }
  }

  /** Sets up shards, if the code has our device runtime and memory can be had. */
  static Load start(
      Located located,
      Addresses addresses,
      DeviceMemory memory,
      Settings settings,
      Consumer<Load> announce,
      Log log)
      throws GpuException {
    ProfiledCode code = located.code();
    LoadHooks.Found found = located.found();
    ImageCheck check = null;
    if (found == null) {
      check = ImageCheck.verify(code, addresses, memory);
    } else if (located.module().loadBias().isPresent()) {
      verifyUnlessGone(code, addresses, memory);
    }
    Optional<Range> control = code.countersAreFlags() ? Optional.empty() : addresses.shardControl();
    Shards shards = null;
    try {
      if (control.isPresent()) {
        shards =
            Shards.allocate(
                    memory,
                    control.get(),
                    located.counters().pieces(),
                    useOfShards(code, settings),
                    settings.bytes(Setting.SHARD_MEMORY))
                .orElse(null);
      }
    } catch (GpuException e) {
      warnOfMissingShards(code, e, log);
    }
    DeviceCounters counters;
    try {
      counters = new DeviceCounters(code, addresses, located.counters(), shards);
    } catch (GpuException e) {
      if (shards != null) {
        memory.free(shards.buffer().address());
      }
      throw e;
    }
    try {
      if (shards != null) {
        shards.enable(memory);
      }
    } catch (GpuException e) {
      // The write may have arrived all the same, so the shards stay and are read.
      warnOfMissingShards(code, e, log);
    }
    Load load = new Load(code, located.module(), counters, shards, check, found);
    if (found != null) {
      announce.accept(load);
      found.keep(counters.ranges(), shards == null ? 0 : shards.buffer().address());
    }
    return load;
  }

  private static Shards.Use useOfShards(ProfiledCode code, Settings settings) {
    if (!code.instrumentation().shardsCountWaves()) {
      return Shards.Use.LANES;
    }
    return settings.is(Setting.WAVES, "all") ? Shards.Use.ALL_WAVES : Shards.Use.SAMPLED_WAVES;
  }

  /** HSA keeps only a pointer to the image, and the application may have put another there. */
  private static void verifyUnlessGone(ProfiledCode code, Addresses addresses, DeviceMemory memory)
      throws GpuException {
    try {
      ImageCheck.verify(code, addresses, memory);
    } catch (GpuException e) {
      if (e.kind() != GpuException.Kind.GONE) {
        throw e;
      }
    }
  }

  private static void warnOfMissingShards(ProfiledCode code, GpuException cause, Log log) {
    if (cause.kind() != GpuException.Kind.GONE) {
      log.warn(
          "No shards for %s: %s. Its counts stay exact, but its kernels run slower."
              .formatted(code, cause.getMessage()));
    }
  }

  public ProfiledCode code() {
    return code;
  }

  public DeviceModule module() {
    return module;
  }

  /** Present if the hooks watch this load, and so save its counters when it is unloaded. */
  public Optional<LoadHooks.Found> found() {
    return Optional.ofNullable(found);
  }

  public int shardCount() {
    return shards == null ? 0 : shards.count();
  }

  boolean hasFlags() {
    return counters.hasFlags();
  }

  DeviceCounters.Reading read(@Nullable Counts spare) throws GpuException {
    return using(memory -> counters.read(memory, spare));
  }

  long readTotal() throws GpuException {
    return using(counters::readTotal);
  }

  /** Reads the counters one last time and clears the flags, which have no baseline to move. */
  DeviceCounters.Reading readAndClearFlags() throws GpuException {
    return using(
        memory -> {
          DeviceCounters.Reading reading = counters.read(memory, null);
          counters.clearFlags(memory);
          return reading;
        });
  }

  /** Returns whether it cleared them, which it does not if {@code awaitsRest} and kernels count. */
  boolean clearFlagsOf(DeviceCounters.Reading seen, boolean awaitsRest) throws GpuException {
    return using(
        memory ->
            !(awaitsRest && counters.readTotal(memory) != seen.total())
                && counters.clearFlagsOf(seen.counts(), memory));
  }

  /** Stops the use of the shards, and waits for the kernels that may still be using them. */
  Load drain() throws GpuException {
    if (shards != null) {
      using(
          memory -> {
            shards.stopSampling(memory);
            return this;
          });
      module.awaitIdle();
      using(
          memory -> {
            shards.disable(memory);
            return this;
          });
    }
    module.awaitIdle();
    return this;
  }

  /**
   * After the last reading: frees the shards, and zeroes the counters in case the module stays
   * loaded and is registered again, which nothing else could tell from a reload.
   */
  Load dismantle() throws GpuException {
    return using(
        memory -> {
          counters.clearCounters(memory);
          if (shards != null) {
            memory.free(shards.buffer().address());
          }
          return this;
        });
  }

  private interface Use<T> {
    T of(DeviceMemory memory) throws GpuException;
  }

  private <T> T using(Use<T> use) throws GpuException {
    try (DeviceMemory memory = module.access()) {
      if (check != null) {
        check.requireStillLoaded(memory);
      }
      return use.of(memory);
    }
  }

  @Override
  public String toString() {
    return code + " on " + module.device().name();
  }
}
