package dev.offloadprof.spark.internal;

import static java.util.Objects.requireNonNullElse;

import dev.offloadprof.Snapshot;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.UniformCountsFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns the profiler's snapshots into deltas, by way of files in a folder of its own. */
final class SnapshotSource implements Sender.Source, Closeable {
  private static final long[] NOT_MEASURED = {};

  /** What the driver must hear of even if nothing has run. */
  private record State(List<String> devices, boolean inFlight) {}

  private final Supplier<Snapshot> profiler;
  private final Path folder;
  private Snapshot taken;
  private Map<String, State> states = Map.of();

  /** Leaves out what has run so far, which in local mode was an earlier application's. */
  SnapshotSource(Supplier<Snapshot> profiler, Path folder) {
    this.profiler = profiler;
    this.folder = folder;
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
    for (Path profile : now.minus(taken).writeTo(folder)) {
      Delta delta = read(profile);
      State state = new State(delta.devices(), delta.inFlight());
      newStates.put(delta.code(), state);
      if (!delta.isZero() || !state.equals(states.get(delta.code()))) {
        deltas.add(delta);
      }
    }
    taken = now;
    states = newStates;
    return deltas;
  }

  @Override
  public byte[] codeFiles(String code) throws IOException {
    return CodeFiles.encode(folder.resolve(code));
  }

  static Delta read(Path profile) throws IOException {
    RawProfile raw = RawProfileReader.read(profile).getFirst();
    ProfileInfo info = ProfileInfo.read(ProfileInfo.pathFor(profile));
    Path uniformFile = UniformCountsFile.pathFor(profile);
    return new Delta(
        String.valueOf(profile.getFileName()),
        info.devices(),
        info.inFlight(),
        raw.counters(),
        Files.exists(uniformFile)
            ? UniformCountsFile.read(uniformFile)
            : requireNonNullElse(raw.uniform(), NOT_MEASURED),
        info.wavesFor(raw.counters()).orElse(NOT_MEASURED),
        raw.bitmap());
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }
}
