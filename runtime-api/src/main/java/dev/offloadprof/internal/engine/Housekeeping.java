package dev.offloadprof.internal.engine;

import dev.offloadprof.internal.collect.CodeStore;
import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.Ledger;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.output.ProfileOutput;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/** Decides what leaves the heap, once dumps are done with it. For the worker's thread. */
final class Housekeeping {
  /** So many unloaded code objects stay as they are, for an application that loads them again. */
  private static final int KEPT_READY = 16;

  /** A code object holds its counters' sections, so a large one is as large as its counts. */
  private static final int LARGE_BYTES = 1 << 20;

  private final CodeStore store = new CodeStore();

  /** The one that was unloaded longest ago comes first. */
  private final Set<ProfiledCode> unloaded = new LinkedHashSet<>();

  private final Collector collector;
  private final ProfileOutput output;
  private final Runnable progress;

  Housekeeping(Collector collector, ProfileOutput output, Runnable progress) {
    this.collector = collector;
    this.output = output;
    this.progress = progress;
  }

  void afterUnloads(Collection<ProfiledCode> codes) {
    codes.forEach(unloaded::remove);
    unloaded.addAll(codes);
    while (unloaded.size() > KEPT_READY) {
      ProfiledCode oldest = unloaded.iterator().next();
      unloaded.remove(oldest);
      if (collector.putAwayIfUnloaded(oldest)) {
        output.putAway(oldest);
        oldest.putAway(store);
      }
      progress.run();
    }
  }

  void afterDump() {
    for (Ledger ledger : collector.ledgers()) {
      if (ledger.code().size() >= LARGE_BYTES) {
        ledger.code().putBytesAway(store);
        progress.run();
      }
    }
  }
}
