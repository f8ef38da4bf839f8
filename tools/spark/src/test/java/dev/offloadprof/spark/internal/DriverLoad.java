package dev.offloadprof.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.internal.io.Source;
import dev.offloadprof.format.Counts;
import dev.offloadprof.spark.internal.Message.Reply;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints the table in docs/spark.md: what the messages of 1,000 simulated executors cost the driver
 * in one interval. Its name keeps it out of the test suite.
 */
class DriverLoad {
  private static final int EXECUTORS = 1000;
  private static final int MEASURED_INTERVALS = 3;

  @TempDir Path folder;

  @Test
  void measure() throws Exception {
    System.out.println(
        "| Counters | Changed | Messages | Received | CPU to merge | CPU to write |");
    for (int counters : List.of(1_000, 10_000, 100_000)) {
      measure(counters, 100);
    }
    measure(1_000_000, 1);
  }

  private void measure(int counters, int percentChanged) throws Exception {
    Receiver receiver = new Receiver(System::nanoTime);
    FakeCode.Source source = FakeCode.of(11, 0, counters, 1 << 20).new Source();
    source.due.add(FakeCode.delta(new long[counters]));
    new Sender("first", source, receiver::receive).flush();
    HadoopOutput output =
        new HadoopOutput(new org.apache.hadoop.fs.Path(folder.toUri()), new Configuration());
    Delta delta = delta(counters, percentChanged);
    byte[] batch = Delta.encode(List.of(delta));

    long[] merge = new long[MEASURED_INTERVALS];
    long[] write = new long[MEASURED_INTERVALS];
    int chunks = Math.ceilDiv(batch.length, Message.CHUNK_BYTES);
    // The first interval warms up, and its times are overwritten.
    for (int interval = 0; interval <= MEASURED_INTERVALS; interval++) {
      int slot = interval % MEASURED_INTERVALS;
      merge[slot] = 0;
      for (int executor = 0; executor < EXECUTORS; executor++) {
        for (int chunk = 0; chunk < chunks; chunk++) {
          merge[slot] += deliver(receiver, String.valueOf(executor), interval + 1, batch, chunk);
        }
      }
      long start = cpuTime();
      output.write(output.folder("application"), receiver.totals());
      write[slot] = cpuTime() - start;
    }

    assertThat(Arrays.stream(receiver.totals().getFirst().contents().profile().counters()).sum())
        .isEqualTo(
            Arrays.stream(delta.counts().counters()).sum() * EXECUTORS * (MEASURED_INTERVALS + 1));
    System.out.printf(
        "| %,d | %d%% | %,d | %,.0f MB | %,.0f ms | %,.0f ms |%n",
        counters,
        percentChanged,
        chunks * EXECUTORS,
        batch.length * 1e-6 * EXECUTORS,
        medianMillis(merge),
        medianMillis(write));
  }

  private static long deliver(Receiver receiver, String executor, int upload, byte[] all, int chunk)
      throws IOException {
    int from = chunk * Message.CHUNK_BYTES;
    int to = Math.min(all.length, from + Message.CHUNK_BYTES);
    byte[] part = Arrays.copyOfRange(all, from, to);
    byte[] message =
        new Message.Chunk(executor, upload, false, from, to == all.length, part).encode();
    long start = cpuTime();
    Reply reply = receiver.receive(Message.decode(message));
    long time = cpuTime() - start;
    assertThat(reply).isEqualTo(Reply.OK);
    return time;
  }

  /** Counts of every size up to 2^32, with uniform and wave counts. */
  private static Delta delta(int counters, int percentChanged) {
    Random random = new Random(1);
    long[] counts = new long[counters];
    long[] uniform = new long[counters];
    long[] waves = new long[counters];
    for (int i = 0; i < counters; i++) {
      if (random.nextInt(100) < percentChanged) {
        counts[i] = 1 + random.nextLong(1L << random.nextInt(33));
        uniform[i] = random.nextLong(counts[i]) / 64 * 64;
        waves[i] = uniform[i] / 64 + Math.ceilDiv(counts[i] - uniform[i], 20);
      }
    }
    return new Delta(
        FakeCode.NAME,
        List.of("GPU"),
        false,
        new Counts(counts, new byte[1], false).withWaves(uniform, waves, 64));
  }

  private static long cpuTime() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private static double medianMillis(long[] nanos) {
    Arrays.sort(nanos);
    return nanos[nanos.length / 2] * 1e-6;
  }
}
