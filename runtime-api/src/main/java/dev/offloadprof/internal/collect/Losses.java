package dev.offloadprof.internal.collect;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Failures that lost counts while no caller was there to be told. Thread-safe. */
public final class Losses {
  /** The log has the rest. */
  private static final int MOST_KEPT = 256;

  private final Set<String> untold = new LinkedHashSet<>();

  private final Consumer<String> listener;

  public Losses(Consumer<String> listener) {
    this.listener = listener;
  }

  public void add(String problem) {
    listener.accept(problem);
    keep(problem);
  }

  private synchronized void keep(String problem) {
    if (untold.size() < MOST_KEPT) {
      untold.add(problem);
    }
  }

  synchronized List<String> take() {
    List<String> taken = List.copyOf(untold);
    untold.clear();
    return taken;
  }
}
