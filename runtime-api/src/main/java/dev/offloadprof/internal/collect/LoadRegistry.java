package dev.offloadprof.internal.collect;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.settings.Settings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loads that are being collected, each once, whether it was found, registered by hand or both.
 * Thread-safe, and never locked during a GPU call: a thread that is loading a module holds the
 * runtime's locks while it waits for {@link #add}.
 */
public final class LoadRegistry {
  private final Set<Load> loads = new LinkedHashSet<>();

  /** By the address of the first counter. Empty while that load is being set up. */
  private final Map<Long, Optional<Load>> claims = new HashMap<>();

  /** A copy, so that the application's threads need not take the lock. */
  private volatile List<Load> all = List.of();

  private final Settings settings;
  private final Log log;

  public LoadRegistry(Settings settings, Log log) {
    this.settings = settings;
    this.log = log;
  }

  /**
   * Starts collecting a module, unless that has been done. It makes GPU calls.
   *
   * @param found null if the module is registered by hand
   * @param announce is told of a found load while the application still waits for it. Any later,
   *     and a kernel could run and the JVM halt with no record that there were counts to lose.
   * @return the load that stands for the module; empty if another thread is setting it up
   */
  public Optional<Load> add(
      ProfiledCode code,
      DeviceModule module,
      LoadHooks.@Nullable Found found,
      Consumer<Load> announce)
      throws GpuException {
    if (module.loadBias().isEmpty() && Addresses.needsKnownBias(code.instrumentation())) {
      // Only the hooks can tell where it lies, and with one load there is no doubt which it is.
      List<Load> known = all.stream().filter(load -> load.code() == code).toList();
      if (known.size() == 1) {
        return Optional.of(known.get(0));
      }
    }
    try (DeviceMemory memory = module.access()) {
      Addresses addresses = new Addresses(code.instrumentation(), memory, module.loadBias());
      Load.Located located = new Load.Located(code, module, found, addresses.counters());
      long address = located.address();
      synchronized (this) {
        Optional<Load> holder = claims.get(address);
        if (holder != null && (holder.isEmpty() || isSameLoad(holder.get(), located))) {
          return holder;
        }
        claims.put(address, Optional.empty());
      }
      Load load = null;
      try {
        load = Load.start(located, addresses, memory, settings, announce, log);
        return Optional.of(load);
      } finally {
        settleClaim(address, load);
      }
    }
  }

  /** The hooks report each load once, so if both were found, the first has been unloaded. */
  private static boolean isSameLoad(Load holder, Load.Located other) {
    return holder.code() == other.code() && (holder.found().isEmpty() || other.found() == null);
  }

  private synchronized void settleClaim(long address, @Nullable Load load) {
    if (load == null) {
      claims.remove(address);
    } else {
      claims.put(address, Optional.of(load));
      loads.add(load);
      all = List.copyOf(loads);
    }
  }

  synchronized void remove(Load load) {
    loads.remove(load);
    all = List.copyOf(loads);
    claims.values().remove(Optional.of(load));
  }

  synchronized boolean contains(Load load) {
    return loads.contains(load);
  }

  public List<Load> all() {
    return all;
  }

  public List<Load> foundWhere(Predicate<LoadHooks.Found> test) {
    return all().stream().filter(load -> load.found().filter(test).isPresent()).toList();
  }
}
