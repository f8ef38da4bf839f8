package dev.offloadprof.spark.internal;

import dev.offloadprof.Snapshot;
import dev.offloadprof.format.CodeProfile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Turns the profiler's snapshots into deltas. */
final class SnapshotSource implements Sender.Source {
  /** What the driver must hear of even if nothing has run. */
  private record State(List<String> devices, boolean inFlight) {}

  private final Supplier<Snapshot> profiler;
  private Snapshot taken;
  private Map<String, State> states = Map.of();

  /** Leaves out what has run so far, which in local mode was an earlier application's. */
  SnapshotSource(Supplier<Snapshot> profiler) {
    this.profiler = profiler;
    this.taken = profiler.get();
  }

  @Override
  public List<Delta> take() throws IOException {
    Snapshot now = profiler.get();
    if (!now.problems().isEmpty() && now.functions().isEmpty()) {
      // Measured against this one, the next snapshot would repeat everything.
      throw new IOException(String.join(" ", now.problems()));
    }
    List<Delta> deltas = new ArrayList<>();
    Map<String, State> newStates = new HashMap<>();
    for (CodeProfile profile : now.minus(taken).profiles()) {
      Delta delta = Delta.of(profile);
      State state = new State(delta.devices(), delta.inFlight());
      newStates.put(delta.code(), state);
      if (!delta.counts().isZero() || !state.equals(states.get(delta.code()))) {
        deltas.add(delta);
      }
    }
    taken = now;
    states = newStates;
    return deltas;
  }

  @Override
  public byte[] codeFiles(String code) throws IOException {
    return CodeFiles.encode(
        taken.profiles().stream()
            .filter(profile -> profile.name().equals(code))
            .findFirst()
            .orElseThrow());
  }
}
