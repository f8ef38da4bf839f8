package dev.offloadprof;

import dev.offloadprof.format.Counts;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.SlotPolicy;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.collect.Tally;
import dev.offloadprof.internal.engine.ImageSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The engine of another copy of this library, reached through its {@link Bridge}. */
@SuppressWarnings("unchecked")
final class RemoteProfiler implements Profiler {
  private final BiFunction<String, List<?>, List<?>> owner;

  /** The owner hands out the same array for a code object each time. */
  private final IdentityHashMap<byte[], ProfiledCode> parsed = new IdentityHashMap<>();

  RemoteProfiler(BiFunction<String, List<?>, List<?>> owner) {
    this.owner = owner;
  }

  private List<?> ask(String request, Object... arguments) {
    return owner.apply(request, List.of(arguments));
  }

  @Override
  public Status status() {
    List<?> answer = ask("status");
    return new Status(Status.State.valueOf((String) answer.get(0)), (String) answer.get(1));
  }

  @Override
  public void noteLateOptions(Map<String, String> options) {
    ask("options", options);
  }

  @Override
  public ProfiledModule registerModule(long module, ImageSource image, OptionalInt device) {
    Callable<byte[]> reader = image::read;
    List<?> answer = ask("module", module, reader, device);
    return new Registration(
        (Optional<String>) answer.get(0), (Supplier<Optional<String>>) answer.get(1));
  }

  @Override
  public void registerShadow(long address) {
    ask("shadow", address);
  }

  @Override
  public DumpResult dump() {
    List<?> answer = ask("dump");
    return new DumpResult(
        (List<Path>) answer.get(0), (List<String>) answer.get(1), (Boolean) answer.get(2));
  }

  @Override
  public void reset() {
    ask("reset");
  }

  @Override
  public Tallies snapshot() {
    List<?> answer = ask("snapshot");
    List<Tally> tallies = new ArrayList<>();
    List<String> problems = new ArrayList<>((List<String>) answer.get(2));
    for (List<?> tally : (List<List<?>>) answer.get(0)) {
      try {
        tallies.add(decode(tally));
      } catch (IOException e) {
        problems.add("This copy of offloadprof is older than the agent's: " + e.getMessage());
      }
    }
    return new Tallies(tallies, (Long) answer.get(1), problems);
  }

  private Tally decode(List<?> fields) throws IOException {
    ProfiledCode code = parse((byte[]) fields.get(0));
    Counts counts =
        new Counts((long[]) fields.get(2), (byte[]) fields.get(5), code.countersAreFlags())
            .withWaves(
                ((Optional<long[]>) fields.get(3)).orElse(null),
                ((Optional<long[]>) fields.get(4)).orElse(null),
                code.instrumentation().waveSize())
            .markWavesEstimated(fields.size() > 9 && (Boolean) fields.get(9));
    return new Tally(
        code,
        counts,
        (List<String>) fields.get(6),
        (Boolean) fields.get(7),
        fields.size() > 8 ? (Map<Long, int[]>) fields.get(8) : Map.of());
  }

  private synchronized ProfiledCode parse(byte[] bytes) throws IOException {
    ProfiledCode code = parsed.get(bytes);
    if (code == null) {
      code =
          ProfiledCode.of(bytes, SlotPolicy.FOLD)
              .orElseThrow(() -> new IOException("it finds no counters"));
      parsed.put(bytes, code);
    }
    return code;
  }
}
