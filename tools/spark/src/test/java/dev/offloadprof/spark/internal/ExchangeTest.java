package dev.offloadprof.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.offloadprof.codeobject.internal.io.Source;
import dev.offloadprof.spark.internal.Message.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Senders and the receiver, over links that fail. */
class ExchangeTest {
  private static final int SMALLEST_SPARK_LIMIT = 1 << 20;

  @TempDir Path folder;
  private final AtomicLong clock = new AtomicLong();
  private final Receiver receiver = new Receiver(clock::get);
  private final List<Message> delivered = new ArrayList<>();

  private Reply deliver(Message message) throws IOException {
    byte[] bytes = message.encode();
    assertThat(bytes.length).isLessThan(SMALLEST_SPARK_LIMIT - 4096);
    delivered.add(message);
    return receiver.receive(Message.decode(bytes));
  }

  private long[] counters() {
    return receiver.totals().getFirst().contents().profile().counters();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void lostRepeatedAndLateMessagesCountOnce(int seed) throws Exception {
    Random random = new Random(seed);
    // Both the code and each batch need several chunks.
    FakeCode code = FakeCode.of(11, 0, 30_000, 1_200_000);
    Sender.Link unreliable =
        message -> {
          clock.addAndGet(Receiver.CLAIM_TIME.toNanos());
          int fate = random.nextInt(8);
          if (fate == 0) {
            throw new IOException("lost on the way there");
          }
          if (fate == 1 && !delivered.isEmpty()) {
            deliver(delivered.get(random.nextInt(delivered.size())));
          }
          Reply reply = deliver(message);
          if (fate == 2) {
            throw new IOException("lost on the way back");
          }
          return fate == 3 ? deliver(message) : reply;
        };
    List<FakeCode.Source> sources = List.of(code.new Source(), code.new Source());
    List<Sender> senders =
        List.of(
            new Sender("0", sources.get(0), unreliable),
            new Sender("1", sources.get(1), unreliable));
    long[] expected = new long[code.counters()];
    int failures = 0;

    for (int round = 0; round < 12; round++) {
      long[] counts = random.longs(expected.length, 0, 1L << 56).toArray();
      Arrays.setAll(expected, i -> expected[i] + counts[i]);
      sources.get(round % 2).due.add(FakeCode.delta(counts));
      failures += tryFlush(senders.get(round % 2)) ? 0 : 1;
    }
    for (Sender sender : senders) {
      while (!tryFlush(sender)) {
        failures++;
      }
    }

    assertThat(failures).isPositive();
    assertThat(delivered)
        .anyMatch(m -> m instanceof Message.Chunk chunk && !chunk.isCode() && chunk.offset() > 0);
    assertThat(Arrays.mismatch(counters(), expected)).isEqualTo(-1);
    assertThat(
            Arrays.mismatch(
                receiver.totals().getFirst().contents().codeObject(), code.profile().codeObject()))
        .isEqualTo(-1);
  }

  private static boolean tryFlush(Sender sender) throws InterruptedException {
    try {
      sender.flush();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Test
  void aCodeObjectIsSentOnceInTheWholeClusterAndIdleExecutorsSendNothing() throws Exception {
    FakeCode code = FakeCode.of(11, 0, 2, 100);
    for (String executor : List.of("0", "1", "2")) {
      FakeCode.Source source = code.new Source();
      Sender sender = new Sender(executor, source, this::deliver);
      for (int interval = 0; interval < 2; interval++) {
        source.due.add(FakeCode.delta(10, 1));
        sender.flush();
        sender.flush();
      }
    }

    assertThat(delivered).filteredOn(m -> m instanceof Message.Chunk c && c.isCode()).hasSize(1);
    assertThat(delivered).hasSize(1 + 3 + 6);
    assertThat(counters()).containsExactly(60, 6);
  }

  @Test
  void anotherExecutorIsAskedForTheCodeIfTheFirstIsLostOrSilent() throws IOException {
    assertThat(deliver(new Message.Offer("0", FakeCode.NAME))).isEqualTo(Reply.SEND);
    assertThat(deliver(new Message.Offer("1", FakeCode.NAME))).isEqualTo(Reply.WAIT);
    receiver.executorIsGone("0");
    assertThat(deliver(new Message.Offer("1", FakeCode.NAME))).isEqualTo(Reply.SEND);
    assertThat(deliver(new Message.Offer("2", FakeCode.NAME))).isEqualTo(Reply.WAIT);
    clock.addAndGet(Receiver.CLAIM_TIME.toNanos());
    assertThat(deliver(new Message.Offer("2", FakeCode.NAME))).isEqualTo(Reply.SEND);
  }

  @Test
  void aBatchCountsWholeOrNotAtAll() throws Exception {
    FakeCode.Source source = FakeCode.of(11, 0, 2, 100).new Source();
    source.due.addAll(List.of(FakeCode.delta(5, 5), FakeCode.delta(1, 2, 3)));
    assertThatIOException()
        .isThrownBy(new Sender("0", source, this::deliver)::flush)
        .withMessageContaining("fit no known code object");

    byte[] batch = Delta.encode(List.of(FakeCode.delta(7, 7)));
    deliver(new Message.Chunk("1", 1, false, 0, false, Arrays.copyOf(batch, batch.length - 1)));
    receiver.executorIsGone("1");

    assertThat(counters()).containsExactly(0, 0);
  }

  @Test
  void aStoppingDriverWaitsOnlyForLiveExecutorsWithCounts() throws Exception {
    for (String executor : List.of("done", "lost", "slow")) {
      deliver(new Message.Hello(executor));
    }
    deliver(new Message.Goodbye("done"));
    deliver(new Message.Hello("done"));
    receiver.executorIsGone("lost");
    assertThat(receiver.awaitGoodbyes(Duration.ZERO)).containsExactly("slow");

    Thread.ofVirtual().start(() -> receiver.executorIsGone("slow"));
    assertThat(receiver.awaitGoodbyes(Duration.ofDays(1))).isEmpty();
  }

  @Test
  void damagedMessagesAreRefused() throws IOException {
    byte[] whole = new Message.Chunk("0", 1, false, 0, true, new byte[] {1, 2, 3}).encode();
    for (int length = 0; length <= whole.length; length++) {
      byte[] part = Arrays.copyOf(whole, length);
      assertThatIOException().isThrownBy(() -> receiver.receive(Message.decode(part)));
    }
    assertThat(new DriverSide().receive("not even bytes")).isEqualTo("REFUSED");
    assertThatIOException()
        .isThrownBy(
            () -> CodeFiles.decode(new WireWriter().text("../a.profraw").toCompressedBytes()))
        .withMessageContaining("not a plain file name");
  }
}
