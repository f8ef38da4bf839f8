package dev.offloadprof.internal.engine;

import dev.offloadprof.internal.collect.Collector;
import dev.offloadprof.internal.collect.GpuThread.Patience;
import dev.offloadprof.internal.collect.Load;
import dev.offloadprof.internal.collect.ProfiledCode;
import dev.offloadprof.internal.collect.Tallies;
import dev.offloadprof.internal.monitoring.Monitoring;
import dev.offloadprof.internal.output.Dump;
import dev.offloadprof.internal.output.ProfileOutput;
import dev.offloadprof.internal.output.RunStatus;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Decides when counts are collected and written: on request, now and then, after an unload, at
 * exit.
 */
public final class Dumps {
  /** How long after an unload its counts are written. Many unloads then share one write. */
  private static final Duration DELAY_AFTER_UNLOAD = Duration.ofMillis(500);

  private final Worker worker;
  private final Discovery discovery;
  private final Collector collector;
  private final ProfileOutput output;
  private final RunStatus runStatus;
  private final Duration timeout;
  private final Patience exitPatience;
  private final Housekeeping housekeeping;

  /** Belongs to the worker's thread. */
  private final Set<ProfiledCode> departed = new LinkedHashSet<>();

  public Dumps(
      Worker worker,
      Discovery discovery,
      Collector collector,
      ProfileOutput output,
      RunStatus runStatus,
      Duration timeout) {
    this.worker = worker;
    this.discovery = discovery;
    this.collector = collector;
    this.output = output;
    this.runStatus = runStatus;
    this.timeout = timeout;
    this.exitPatience = new Patience(timeout);
    this.housekeeping = new Housekeeping(collector, output, worker::noteProgress);
  }

  public Dump dump() {
    return dump(new Patience(timeout), false);
  }

  private Dump dump(Patience patience, boolean isAtExit) {
    return worker.ask(
        "dump",
        () -> Monitoring.timeDump(() -> collectAndWrite(patience, isAtExit)),
        problem -> new Dump(List.of(), List.of(problem), false));
  }

  private Dump collectAndWrite(Patience patience, boolean isAtExit) {
    discovery.catchUp(patience);
    List<String> problems = collector.collectForDump(patience);
    if (!isAtExit) {
      collector.renewFlags(patience);
    }
    Dump result = output.write(collector.ledgers(), problems);
    if (result.problems().isEmpty()) {
      runStatus.dumped();
    }
    if (!isAtExit) {
      worker.later(housekeeping::afterDump);
    }
    return result;
  }

  /** Only the first interval that is asked for holds. */
  public void every(Duration interval) {
    worker.later(() -> worker.every(interval, this::dump));
  }

  /** For the worker's thread. */
  public void writeSoon(Load unloaded) {
    departed.add(unloaded.code());
    worker.after(
        DELAY_AFTER_UNLOAD,
        () -> {
          output.write(collector.ledgersOf(departed), List.of());
          List<ProfiledCode> written = List.copyOf(departed);
          departed.clear();
          housekeeping.afterUnloads(written);
          housekeeping.afterDump();
        });
  }

  public void reset() {
    worker.ask("reset", () -> collector.reset(caughtUp()), List::of);
  }

  public Tallies snapshot() {
    return worker.ask(
        "take a snapshot",
        () -> collector.snapshot(caughtUp()),
        problem -> new Tallies(List.of(), 0, List.of(problem)));
  }

  /** Waits until all resident code is known, and returns the patience that is left. */
  private Patience caughtUp() {
    Patience patience = new Patience(timeout);
    discovery.catchUp(patience);
    return patience;
  }

  /** Writes what there is at once, since the application's own shutdown hooks may take long. */
  public void beginExit() {
    dump(exitPatience, true);
    if (!discovery.requestExitEvent()) {
      finishExit();
    }
  }

  public void finishExit() {
    worker.ask("finish", this::dumpForTheLastTime, List::of).forEach(runStatus::lost);
    runStatus.dumped();
    discovery.stop();
  }

  private List<String> dumpForTheLastTime() {
    collector.awaitDevices(exitPatience);
    List<String> problems = dump(exitPatience, true).problems();
    output.close();
    return problems;
  }
}
