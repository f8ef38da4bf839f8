package dev.offloadprof.spark.internal;

import java.io.IOException;

/**
 * What an executor says to the driver. It travels as a byte array, and the {@link Reply} as a
 * string, because Spark's RPC does not see the classes of an application's jars.
 */
sealed interface Message {
  int VERSION = 1;

  /** Half of the least that {@code spark.rpc.message.maxSize} can be. */
  int CHUNK_BYTES = 512 << 10;

  String executor();

  /** "I have counts, so wait for me when you stop." It gets no reply. */
  record Hello(String executor) implements Message {}

  /** "Do you need this code object?" */
  record Offer(String executor, String code) implements Message {}

  /**
   * A part of an upload.
   *
   * @param upload numbers the executor's uploads from 1; one that is sent again keeps its number
   * @param isCode whether the upload is {@link CodeFiles}, and not a list of {@link Delta}s
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Chunk(
      String executor, long upload, boolean isCode, long offset, boolean isLast, byte[] bytes)
      implements Message {}

  /** "That was all." */
  record Goodbye(String executor) implements Message {}

  /** The driver's answer. */
  enum Reply {
    /** The driver has it. */
    OK,
    /** To an offer: upload it. */
    SEND,
    /** To an offer: another executor is uploading it; ask again. */
    WAIT,
    /** The message was of no use. The driver's log says why. */
    REFUSED
  }

  default byte[] encode() {
    WireWriter out = new WireWriter().number(VERSION).text(executor());
    if (this instanceof Offer offer) {
      out.number('O').text(offer.code());
    } else if (this instanceof Chunk chunk) {
      out.number('C').number(chunk.upload()).flag(chunk.isCode());
      out.number(chunk.offset()).flag(chunk.isLast()).bytes(chunk.bytes());
    } else {
      out.number(this instanceof Hello ? 'H' : 'G');
    }
    return out.toBytes();
  }

  static Message decode(byte[] bytes) throws IOException {
    WireReader in = new WireReader(bytes);
    if (in.number() != VERSION) {
      throw new IOException("an executor has another release of offloadprof than the driver");
    }
    String executor = in.text();
    return switch ((int) in.number()) {
      case 'H' -> new Hello(executor);
      case 'O' -> new Offer(executor, in.text());
      case 'C' -> new Chunk(executor, in.number(), in.flag(), in.number(), in.flag(), in.bytes());
      case 'G' -> new Goodbye(executor);
      default -> throw new IOException("a message is of no known kind");
    };
  }
}
