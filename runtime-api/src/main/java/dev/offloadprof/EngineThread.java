package dev.offloadprof;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.Threads;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.collect.Tally;
import dev.offloadprof.internal.engine.ImageSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Lets copies of this library in other class loaders use the engine. They find it as a thread of a
 * known name, the one process-wide place that leaves no trace in the application's state, and talk
 * to it in the JDK's own types. Copies may be of different releases: requests and the lists in
 * their answers can only grow. {@link RemoteProfiler} is the other end.
 */
final class EngineThread {
  private EngineThread() {}

  static Thread ownerThread(Runnable work, Profiler engine) {
    return Threads.detach(new OwnerThread(work, engine));
  }

  static boolean isOwner(Thread thread) {
    return thread instanceof BiFunction<?, ?, ?>;
  }

  @SuppressWarnings("unchecked")
  static Profiler join(Thread owner, Map<String, String> options) {
    Profiler remote = new RemoteProfiler((BiFunction<String, List<?>, List<?>>) owner);
    remote.noteLateOptions(options);
    return remote;
  }

  private static final class OwnerThread extends Thread
      implements BiFunction<String, List<?>, List<?>> {
    private final Profiler engine;

    OwnerThread(Runnable work, Profiler engine) {
      super(null, work, ProcessProfiler.OWNER, 0, false);
      this.engine = engine;
    }

    @Override
    @SuppressWarnings("unchecked")
    public List<?> apply(String request, List<?> arguments) {
      switch (request) {
        case "status" -> {
          return List.of(engine.status().state().name(), engine.status().reason());
        }
        case "module" -> {
          return register(arguments);
        }
        case "dump" -> {
          DumpResult result = engine.dump();
          return List.of(result.files(), result.problems(), result.inFlight());
        }
        case "snapshot" -> {
          Tallies tallies = engine.snapshot();
          List<List<?>> encoded =
              tallies.all().stream().<List<?>>map(EngineThread::encode).toList();
          return List.of(encoded, tallies.resets(), tallies.problems());
        }
        case "options" -> engine.noteLateOptions((Map<String, String>) arguments.get(0));
        case "shadow" -> engine.registerShadow((Long) arguments.get(0));
        case "reset" -> engine.reset();
        default -> throw new UnsupportedOperationException(request);
      }
      return List.of();
    }

    private List<?> register(List<?> arguments) {
      Callable<?> reader = (Callable<?>) arguments.get(1);
      ImageSource image =
          () -> {
            try {
              return (byte[]) reader.call();
            } catch (Exception e) {
              throw new IOException(e.getMessage(), e);
            }
          };
      ProfiledModule module =
          engine.registerModule((Long) arguments.get(0), image, (OptionalInt) arguments.get(2));
      Supplier<Optional<String>> close =
          () -> {
            module.close();
            return module.problem();
          };
      return List.of(module.problem(), close);
    }
  }

  private static List<?> encode(Tally tally) {
    Counts counts = tally.counts();
    return List.of(
        tally.code().bytes(),
        counts.countersAreFlags(),
        counts.counters(),
        Optional.ofNullable(counts.uniform()),
        Optional.ofNullable(counts.waves()),
        counts.bitmap(),
        tally.devices(),
        tally.inFlight(),
        tally.flagHits(),
        counts.wavesAreEstimated());
  }
}
