package dev.offloadprof.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.collect.GpuThread.Patience;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.settings.Settings;
import dev.offloadprof.testing.CodeObjectFixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The collector and its ledgers: each execution counts once. */
class CollectorTest {
  @TempDir static Path folder;
  private static byte[] plain;
  private static byte[] slotted;

  private final Log log = new Log(false);
  private final LoadRegistry registry =
      new LoadRegistry(Settings.of(Map.of("shard-memory", "0")), log);
  private final Collector collector =
      new Collector(registry, new Losses(loss -> {}), new GpuThread("test"), () -> {}, log);

  @BeforeAll
  static void build() throws IOException {
    plain =
        Files.readAllBytes(
            CodeObjectFixtures.sevenPointer().size(1, 2).build(folder.resolve("plain")));
    slotted =
        Files.readAllBytes(
            CodeObjectFixtures.slotted().size(1, 2).slots(4).build(folder.resolve("slotted")));
  }

  private static Patience patience() {
    return new Patience(Duration.ofMinutes(1));
  }

  private FakeLoad load(ProfiledCode code, int number) throws GpuException {
    FakeLoad device = new FakeLoad(code, number);
    assertThat(registry.add(code, device, device, load -> {})).isPresent();
    return device;
  }

  private Ledger ledger() {
    return collector.ledgers().iterator().next();
  }

  private long[] snapshot() {
    return collector.snapshot(patience()).all().get(0).counts().counters();
  }

  @Test
  void aLoadIsAnnouncedWhileTheApplicationStillWaits() throws Exception {
    ProfiledCode code = ProfiledCode.of(plain, SlotPolicy.FOLD).orElseThrow();
    FakeLoad device = new FakeLoad(code, 1);
    List<Boolean> hadGoneOn = new ArrayList<>();

    registry.add(code, device, device, load -> hadGoneOn.add(device.isKept()));

    assertThat(hadGoneOn).containsExactly(false);
    assertThat(device.isKept()).isTrue();
  }

  @Test
  void anyMixOfLoadsDumpsFailedWritesAndResetsCountsEachExecutionOnce() throws Exception {
    ProfiledCode code = ProfiledCode.of(plain, SlotPolicy.FOLD).orElseThrow();
    Random random = new Random(1);
    List<FakeLoad> loads = new ArrayList<>(List.of(load(code, 1)));
    long sinceReset = 0;
    long inNoFile = 0;
    long expectedInFile = 0;
    long inFile = 0;
    for (int step = 2; step < 2000; step++) {
      int index = random.nextInt(loads.size());
      switch (random.nextInt(12)) {
        case 0 -> loads.add(load(code, step));
        case 1 -> {
          if (loads.size() > 1) {
            long id = loads.remove(index).id();
            registry.foundWhere(found -> found.id() == id).forEach(collector::retire);
          }
        }
        case 2 ->
            assertThat(collector.collectForDump(patience())).as("a write that fails").isEmpty();
        case 3, 4 -> {
          assertThat(collector.collectForDump(patience())).isEmpty();
          inFile += ledger().unwritten().map(tally -> tally.counts().counters()[1]).orElse(0L);
          ledger().markWritten();
          ledger().markComplete();
          expectedInFile += inNoFile;
          inNoFile = 0;
          assertThat(inFile).isEqualTo(expectedInFile);
        }
        case 5 -> {
          assertThat(collector.reset(patience())).isEmpty();
          sinceReset = 0;
          inNoFile = 0;
        }
        case 6, 7 -> assertThat(snapshot()).containsExactly(0, sinceReset);
        case 8 -> collector.ledgers().forEach(Ledger::putAway);
        default -> {
          long executions = random.nextInt(1000);
          loads.get(index).count(1, executions);
          sinceReset += executions;
          inNoFile += executions;
        }
      }
    }
    assertThat(inFile).isPositive();
  }

  @Test
  void aSnapshotDoesNotChangeWithLaterCounts() throws Exception {
    FakeLoad device = load(ProfiledCode.of(plain, SlotPolicy.FOLD).orElseThrow(), 1);
    device.count(0, 5);
    Tallies earlier = collector.snapshot(patience());
    ledger().markWritten();
    device.count(0, 7);

    assertThat(collector.snapshot(patience()).minus(earlier).all().get(0).counts().counters())
        .containsExactly(7, 0);
    assertThat(earlier.all().get(0).counts().counters()).containsExactly(5, 0);
  }

  @Test
  void aFileIsDueUntilItsSideFilesAreWrittenToo() throws Exception {
    load(ProfiledCode.of(plain, SlotPolicy.FOLD).orElseThrow(), 1).count(0, 5);
    collector.collectForDump(patience());

    ledger().markWritten();
    assertThat(ledger().unwritten().orElseThrow().counts().counters()).containsExactly(0, 0);
    ledger().markComplete();
    assertThat(ledger().unwritten()).isEmpty();
  }

  @Test
  void whatAResetCouldNotReadIsDroppedOnceItCanBe() throws Exception {
    FakeLoad device = load(ProfiledCode.of(plain, SlotPolicy.FOLD).orElseThrow(), 1);
    device.count(0, 5);
    device.fails = true;
    assertThat(collector.reset(patience())).singleElement().asString().contains("out of order");
    device.fails = false;

    assertThat(snapshot()).containsExactly(0, 0);
    device.count(0, 3);
    assertThat(snapshot()).containsExactly(3, 0);
  }

  @ParameterizedTest
  @CsvSource({"FOLD, 111, 2", "FOLD_WITHOUT_LAST, 11, 2", "KEEP, 111, 8"})
  void slotsAreFoldedAsTheyAreReadUnlessTheFileKeepsThem(
      SlotPolicy policy, long sum, int cellsInFile) throws Exception {
    FakeLoad device = load(ProfiledCode.of(slotted, policy).orElseThrow(), 1);
    device.count(4, 1);
    device.count(5, 10);
    device.count(7, 100);

    assertThat(snapshot()).containsExactly(0, sum);
    assertThat(ledger().unwritten().orElseThrow().counts().counters()).hasSize(cellsInFile);
  }
}
