package dev.offloadprof.spark.internal;

import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.spark.internal.Message.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The driver's end of the exchange: each upload counts once, and only when it is whole. */
final class Receiver {
  /** How long an executor that was asked for a code object may be silent before another is. */
  static final Duration CLAIM_TIME = Duration.ofSeconds(5);

  /** It stays after the executor has gone, since its messages may still be on their way. */
  private static final class Peer {
    long lastCompleteUpload;
    long currentUpload;
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    long lastHeard;
    boolean isGone;

    void begin(long upload) {
      currentUpload = upload;
      received = new ByteArrayOutputStream();
    }
  }

  private final LongSupplier nanoTime;
  private final Map<String, Peer> peers = new HashMap<>();
  private final Map<String, Peer> claims = new HashMap<>();
  private final Map<String, Total> totals = new HashMap<>();

  Receiver(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Null for a message that is not answered. A failure leaves the totals as they were. */
  synchronized @Nullable Reply receive(Message message) throws IOException {
    Peer peer = peer(message.executor());
    Reply reply = null;
    if (message instanceof Message.Offer offer) {
      reply = answer(peer, offer.code());
    } else if (message instanceof Message.Chunk chunk) {
      reply = accept(peer, chunk);
    } else if (message instanceof Message.Goodbye) {
      executorIsGone(message.executor());
      reply = Reply.OK;
    }
    peer.lastHeard = nanoTime.getAsLong();
    return reply;
  }

  synchronized void executorIsGone(String executor) {
    Peer peer = peer(executor);
    peer.isGone = true;
    peer.begin(peer.currentUpload);
    notifyAll();
  }

  /** Waits for each executor with counts to send its last, and returns those that have not. */
  synchronized List<String> awaitGoodbyes(Duration timeout) throws InterruptedException {
    long end = nanoTime.getAsLong() + timeout.toNanos();
    for (long left = timeout.toNanos();
        left > 0 && !awaited().isEmpty();
        left = end - nanoTime.getAsLong()) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return awaited();
  }

  synchronized List<Total> totals() {
    return List.copyOf(totals.values());
  }

  private List<String> awaited() {
    return peers.keySet().stream().filter(executor -> !peer(executor).isGone).toList();
  }

  private Peer peer(String executor) {
    return peers.computeIfAbsent(executor, unused -> new Peer());
  }

  private Reply answer(Peer peer, String code) {
    if (totals.containsKey(code)) {
      return Reply.OK;
    }
    Peer uploader = claims.get(code);
    if (uploader != null
        && !uploader.equals(peer)
        && !uploader.isGone
        && nanoTime.getAsLong() - uploader.lastHeard < CLAIM_TIME.toNanos()) {
      return Reply.WAIT;
    }
    // An executor uploads one thing at a time, so its other claims are void.
    claims.values().remove(peer);
    claims.put(code, peer);
    return Reply.SEND;
  }

  private Reply accept(Peer peer, Message.Chunk chunk) throws IOException {
    if (chunk.upload() <= peer.lastCompleteUpload || chunk.upload() < peer.currentUpload) {
      return Reply.OK;
    }
    if (chunk.upload() > peer.currentUpload) {
      peer.begin(chunk.upload());
    }
    if (chunk.offset() < peer.received.size()) {
      return Reply.OK;
    }
    if (chunk.offset() > peer.received.size()) {
      throw new IOException("a part of an upload is missing");
    }
    if (chunk.offset() + chunk.bytes().length > WireReader.MAX_UPLOAD_BYTES) {
      throw new IOException("an upload is larger than " + WireReader.MAX_UPLOAD_BYTES + " bytes");
    }
    peer.received.writeBytes(chunk.bytes());
    if (chunk.isLast()) {
      byte[] whole = peer.received.toByteArray();
      peer.begin(chunk.upload());
      if (chunk.isCode()) {
        CodeProfile code = CodeFiles.decode(whole);
        totals.computeIfAbsent(code.name(), unused -> new Total(code));
        claims.remove(code.name());
      } else {
        addAll(chunk.executor(), Delta.decode(whole));
      }
      peer.lastCompleteUpload = chunk.upload();
    }
    return Reply.OK;
  }

  private void addAll(String executor, List<Delta> deltas) throws IOException {
    // All or none, since the executor will send the whole batch again.
    for (Delta delta : deltas) {
      totalFor(delta);
    }
    for (Delta delta : deltas) {
      totalFor(delta).add(executor, delta);
    }
  }

  private Total totalFor(Delta delta) throws IOException {
    Total total = totals.get(delta.code());
    if (total == null || !total.fits(delta)) {
      throw new IOException("the counts of " + delta.code() + " fit no known code object");
    }
    return total;
  }
}
