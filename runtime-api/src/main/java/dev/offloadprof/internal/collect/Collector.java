package dev.offloadprof.internal.collect;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.DeviceCounters.Reading;
import dev.offloadprof.internal.collect.GpuThread.Patience;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.GpuException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves counts from the devices into the ledgers, each execution once. Zeroing device counters
 * would race with kernels, so each load has a baseline and yields the increase over it. For use by
 * one thread. Methods return their problems, which they have logged.
 */
public final class Collector {
  /** A load whose kernels never rest has its flags cleared under them after this long. */
  private static final long LONGEST_WAIT_FOR_REST_NANOS = 10_000_000_000L;

  private final Map<ProfiledCode, Ledger> ledgers = new LinkedHashMap<>();
  private final Map<Load, Baseline> baselines = new HashMap<>();

  /** Since when each load has had flags that could not be cleared. */
  private final Map<Load, Long> busySince = new HashMap<>();

  private final LoadRegistry registry;
  private final Losses losses;
  private final GpuThread gpu;
  private final Runnable progress;
  private final Log log;
  private long resets;

  /** {@code progress} is called after each load, to show that a long pass is not stuck. */
  public Collector(
      LoadRegistry registry, Losses losses, GpuThread gpu, Runnable progress, Log log) {
    this.losses = losses;
    this.registry = registry;
    this.gpu = gpu;
    this.progress = progress;
    this.log = log;
  }

  public Collection<Ledger> ledgers() {
    return ledgers.values();
  }

  /** Those of these code objects, as far as they have been collected. */
  public List<Ledger> ledgersOf(Set<ProfiledCode> codes) {
    return ledgers.values().stream().filter(ledger -> codes.contains(ledger.code())).toList();
  }

  public List<String> collect(List<Load> loads, Patience patience) {
    return forEach(loads, load -> record(load, read(load, patience)));
  }

  /** Collects, then looks again at the loads that had run, to tell which are still running. */
  public List<String> collectForDump(Patience patience) {
    ledgers.values().forEach(ledger -> ledger.setInFlight(false));
    List<Load> active = new ArrayList<>();
    List<String> problems =
        forEach(
            registry.all(),
            load -> {
              if (record(load, read(load, patience))) {
                active.add(load);
              }
            });
    problems.addAll(
        forEach(
            active,
            load -> {
              long total = call(load, patience, load::readTotal);
              if (total != Objects.requireNonNull(baselineOf(load).last()).total()) {
                ledgerOf(load).setInFlight(true);
              }
            }));
    problems.addAll(losses.take().stream().filter(loss -> !problems.contains(loss)).toList());
    return problems;
  }

  public Tallies snapshot(Patience patience) {
    List<String> problems = collect(registry.all(), patience);
    renewFlags(patience);
    Map<ProfiledCode, List<Baseline>> live = new HashMap<>();
    baselines.forEach(
        (load, baseline) ->
            live.computeIfAbsent(load.code(), code -> new ArrayList<>()).add(baseline));
    List<Tally> tallies =
        ledgers.values().stream()
            .map(ledger -> ledger.snapshot(live.getOrDefault(ledger.code(), List.of())))
            .toList();
    return new Tallies(tallies, resets, problems);
  }

  /**
   * Clears the flags that have been collected, so that what runs again shows again in the next
   * snapshot or file. The counts do not depend on it, so a failure is no problem.
   */
  public void renewFlags(Patience patience) {
    for (Load load : registry.all()) {
      Reading seen = baselineOf(load).last();
      if (seen == null || !seen.counts().hasFlagSet()) {
        continue;
      }
      long waited =
          System.nanoTime() - busySince.computeIfAbsent(load, unused -> System.nanoTime());
      try {
        if (call(
            load, patience, () -> load.clearFlagsOf(seen, waited < LONGEST_WAIT_FOR_REST_NANOS))) {
          seen.counts().clearFlags();
          busySince.remove(load);
        }
      } catch (GpuException e) {
        log.detail("The flags of " + load + " stay set: " + e.getMessage());
      }
      progress.run();
    }
  }

  public List<String> reset(Patience patience) {
    baselines.keySet().removeIf(load -> !registry.contains(load));
    registry.all().forEach(load -> baselineOf(load).markDueForReset());
    List<String> problems =
        forEach(
            registry.all(),
            load -> {
              Reading reading =
                  load.hasFlags()
                      ? call(load, patience, load::readAndClearFlags)
                      : read(load, patience);
              reading.counts().clearFlags();
              baselineOf(load).resetTo(reading);
            });
    ledgers.values().forEach(Ledger::reset);
    resets++;
    return problems;
  }

  /** Waits for the kernels of each device that holds instrumented code. */
  public void awaitDevices(Patience patience) {
    Set<Device> done = new HashSet<>();
    for (Load load : registry.all()) {
      Device device = load.module().device();
      try {
        if (done.add(device)) {
          gpu.call(
              device,
              patience,
              () -> {
                load.module().awaitIdle();
                return device;
              });
        }
      } catch (GpuException e) {
        log.warn(
            "Kernels on %s may not have finished, and what they count from now on is lost: %s."
                .formatted(device.name(), e.getMessage()));
      }
      progress.run();
    }
  }

  /** The last collection of a load that was registered by hand, before it is unloaded. */
  public List<String> close(Load load, Patience patience) {
    // First take what is there, in case a kernel never ends. Then the shards are never freed.
    List<String> early = collect(List.of(load), patience);
    boolean gone = !registry.contains(load);
    List<String> problems =
        forEach(
            List.of(load),
            closing -> {
              call(closing, patience, closing::drain);
              record(closing, read(closing, patience));
              call(closing, patience, closing::dismantle);
            });
    forget(load);
    return gone ? early : problems;
  }

  /**
   * The last collection of a load that the hooks saved as it was unloaded. It reads host memory,
   * which is freed next, so it neither waits behind a GPU that hangs nor may be given up.
   */
  public void retire(Load load) {
    forEach(List.of(load), unloaded -> record(unloaded, unloaded.read(takeSpare(unloaded))))
        .forEach(losses::add);
    forget(load);
  }

  /** The call owns the spare arrays from here on, so it can do no harm if it is given up. */
  private Reading read(Load load, Patience patience) throws GpuException {
    Counts spare = takeSpare(load);
    return call(load, patience, () -> load.read(spare));
  }

  private @Nullable Counts takeSpare(Load load) {
    Ledger ledger = ledgers.get(load.code());
    return ledger == null ? null : ledger.takeSpare();
  }

  private <T> T call(Load load, Patience patience, GpuThread.Task<T> task) throws GpuException {
    return gpu.call(load, load.module().device(), patience, task);
  }

  /** Returns whether the load had counted anything new. */
  private boolean record(Load load, Reading reading) {
    Ledger ledger = ledgerOf(load);
    Baseline baseline = baselineOf(load);
    if (baseline.isDueForReset()) {
      baseline.resetTo(reading);
      return false;
    }
    Reading last = baseline.last();
    Counts earlier = last == null ? null : last.counts();
    if (earlier != null && load.shardCount() > 0) {
      // Under a running kernel, shards can add up to less than they did before.
      keepUp(reading.counts().counters(), earlier.counters());
    } else if (earlier != null && reading.counts().isBehind(earlier)) {
      log.warn(
          ("The counters of %s fell. If it was reloaded without ProfiledModule.close(), counts are"
                  + " lost; otherwise something has overwritten them.")
              .formatted(load));
      ledger.addEndedLoad(baseline);
      baseline.clear();
      earlier = null;
    }
    ledger.noteFlags(earlier, reading.counts());
    return ledger.add(baseline.advanceTo(reading, load.code()));
  }

  private static void keepUp(long[] counters, long[] earlier) {
    for (int i = 0; i < counters.length; i++) {
      if (counters[i] - earlier[i] < 0) {
        counters[i] = earlier[i];
      }
    }
  }

  private Baseline baselineOf(Load load) {
    return baselines.computeIfAbsent(load, absent -> new Baseline());
  }

  private Ledger ledgerOf(Load load) {
    Ledger ledger = ledgers.computeIfAbsent(load.code(), Ledger::new);
    ledger.noteDevice(load.module().device().name());
    return ledger;
  }

  private void forget(Load load) {
    registry.remove(load);
    busySince.remove(load);
    Baseline ended = baselines.get(load);
    Ledger ledger = ledgers.get(load.code());
    if (ended != null && ledger != null) {
      ledger.addEndedLoad(ended);
    }
    // If the heap has run out just now, the baseline stays, and snapshots go on adding it.
    baselines.remove(load);
  }

  /** Shrinks the code's ledger, unless the code is loaded. Returns whether it is not. */
  public boolean putAwayIfUnloaded(ProfiledCode code) {
    if (registry.all().stream().anyMatch(load -> load.code() == code)) {
      return false;
    }
    Optional.ofNullable(ledgers.get(code)).ifPresent(Ledger::putAway);
    return true;
  }

  private interface Step {
    void apply(Load load) throws GpuException;
  }

  /** One load's failure does not keep the others from their turn. */
  private List<String> forEach(List<Load> loads, Step step) {
    List<String> problems = new ArrayList<>();
    for (Load load : loads) {
      try {
        if (registry.contains(load)) {
          step.apply(load);
        }
      } catch (GpuException e) {
        String message = "Could not collect " + load + ": " + e.getMessage() + ".";
        if (e.kind() == GpuException.Kind.GONE && load.found().isEmpty()) {
          message += " It seems to have been unloaded: call ProfiledModule.close() before that.";
          forget(load);
        }
        problems.add(log.warn(message));
      }
      progress.run();
    }
    return problems;
  }
}
