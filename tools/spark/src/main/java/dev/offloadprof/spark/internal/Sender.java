package dev.offloadprof.spark.internal;

import dev.offloadprof.spark.internal.Message.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Delivers an executor's counts. A batch is sent again, unchanged and under the same number, until
 * the driver confirms it; meanwhile newer counts wait in the profiler. For use by one thread.
 */
final class Sender {
  private static final Duration OFFER_PAUSE = Duration.ofMillis(250);

  /** Where the counts come from. */
  interface Source {
    /** What has changed since the last call that succeeded. */
    List<Delta> take() throws IOException;

    /** The encoded {@link CodeFiles} of a delta from the last {@link #take}. */
    byte[] codeFiles(String code) throws IOException;
  }

  /** The way to the driver. After a failure, the message may or may not have arrived. */
  interface Link {
    Reply ask(Message message) throws IOException;
  }

  private final String executor;
  private final Source source;
  private final Link link;
  private final Set<String> codeAtDriver = new HashSet<>();
  private long uploads;
  private List<Delta> batch = List.of();

  // Set when the batch is first sent.
  private long batchNumber;
  private byte[] batchBytes = {};

  Sender(String executor, Source source, Link link) {
    this.executor = executor;
    this.source = source;
    this.link = link;
  }

  /** Brings the driver up to date. After a failure nothing is lost; call it again. */
  void flush() throws IOException, InterruptedException {
    deliverBatch();
    batch = source.take();
    deliverBatch();
  }

  void sayGoodbye() throws IOException {
    link.ask(new Message.Goodbye(executor));
  }

  private void deliverBatch() throws IOException, InterruptedException {
    if (batch.isEmpty()) {
      return;
    }
    for (Delta delta : batch) {
      if (!codeAtDriver.contains(delta.code())) {
        offer(delta.code());
        codeAtDriver.add(delta.code());
      }
    }
    if (batchNumber == 0) {
      batchBytes = Delta.encode(batch);
      batchNumber = ++uploads;
    }
    upload(batchNumber, false, batchBytes);
    batch = List.of();
    batchBytes = new byte[0];
    batchNumber = 0;
  }

  private void offer(String code) throws IOException, InterruptedException {
    Reply reply;
    while ((reply = ask(new Message.Offer(executor, code))) == Reply.WAIT) {
      Thread.sleep(OFFER_PAUSE.toMillis());
    }
    if (reply == Reply.SEND) {
      upload(++uploads, true, source.codeFiles(code));
    }
  }

  private void upload(long number, boolean isCode, byte[] bytes) throws IOException {
    for (int start = 0; start < bytes.length; start += Message.CHUNK_BYTES) {
      int end = Math.min(bytes.length, start + Message.CHUNK_BYTES);
      byte[] part = Arrays.copyOfRange(bytes, start, end);
      ask(new Message.Chunk(executor, number, isCode, start, end == bytes.length, part));
    }
  }

  private Reply ask(Message message) throws IOException {
    Reply reply = link.ask(message);
    if (reply == Reply.REFUSED) {
      throw new IOException("the driver refused them; see its log");
    }
    return reply;
  }
}
