package dev.offloadprof.mock.internal.ptx.isa;

import static dev.offloadprof.mock.internal.ptx.number.Type.B32;
import static dev.offloadprof.mock.internal.ptx.number.Type.PRED;
import static dev.offloadprof.mock.internal.ptx.number.Type.U32;

import dev.offloadprof.mock.internal.ptx.machine.Barriers;
import dev.offloadprof.mock.internal.ptx.machine.Exchanges;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Register;
import dev.offloadprof.mock.internal.ptx.machine.Wave;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Barriers, and the instructions through which the lanes of a wave exchange values. */
final class WaveOps {
  private static final int LAST_LANE = Wave.SIZE - 1;

  private WaveOps() {}

  /** Returns whether the instruction is of this family. */
  static boolean decode(Decoding it) {
    Opcode opcode = it.opcode();
    switch (opcode.name()) {
      case "activemask" -> activeLanes(it, it.output(0, B32));
      case "shfl" -> shuffle(it);
      case "vote" -> vote(it);
      case "match" -> match(it);
      case "redux" -> reduce(it, opcode.type());
      case "elect" -> elect(it);
      case "bar", "barrier" -> {
        if (opcode.take("warp")) {
          exchange(it, it.names().constant(0, B32), (frame, mask, party, offers) -> {});
        } else {
          barrier(it);
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private static Register activeLanes(Decoding it, Register result) {
    it.emit((lanes, mask) -> result.fill(lanes.frame(), mask, mask));
    return result;
  }

  /** With {@code .sync} the last operand names the party; without, it is whoever is here. */
  private static void exchange(Decoding it, Register offer, Exchanges.Outcome outcome) {
    Register members =
        it.opcode().take("sync")
            ? it.input(it.operandCount() - 1, B32)
            : activeLanes(it, it.names().newRegister(B32));
    Exchanges.Exchange exchange =
        new Exchanges.Exchange(it.opcode().toString(), members, offer, outcome);
    it.emitSteering(lanes -> lanes.wave().exchanges().arrive(lanes, exchange));
  }

  /** The optional second result, as in {@code d|p}. */
  private static Register secondResult(Decoding it) {
    List<Operand> results = it.parts(0);
    return results.size() > 1 ? it.output(results.get(1), PRED) : it.names().newRegister(PRED);
  }

  private static int lanesOffering(long value, int party, long[] offers) {
    int found = 0;
    for (int lane = 0; lane < Wave.SIZE; lane++) {
      found |= offers[lane] == value ? 1 << lane : 0;
    }
    return found & party;
  }

  private static void shuffle(Decoding it) {
    String mode = it.opcode().takeOneOf("up", "down", "bfly", "idx");
    Register result = it.output(it.parts(0).get(0), B32);
    Register isInRange = secondResult(it);
    Register distance = it.input(2, B32);
    Register bounds = it.input(3, B32);
    exchange(
        it,
        it.input(1, B32),
        (frame, mask, party, offers) ->
            Wave.forEach(
                mask,
                lane -> {
                  int b = (int) distance.get(frame, lane) & LAST_LANE;
                  int c = (int) bounds.get(frame, lane);
                  int segmentBits = c >> 8 & LAST_LANE;
                  int edge = (lane & segmentBits) | (c & LAST_LANE & ~segmentBits);
                  int source =
                      switch (mode) {
                        case "up" -> lane - b;
                        case "down" -> lane + b;
                        case "bfly" -> lane ^ b;
                        default -> (lane & segmentBits) | (b & ~segmentBits);
                      };
                  boolean fits = mode.equals("up") ? source >= edge : source <= edge;
                  source = fits ? source : lane;
                  // PTX leaves open what a lane that takes no part gives.
                  result.set(frame, lane, (party >> source & 1) == 0 ? 0 : offers[source]);
                  isInRange.set(frame, lane, fits ? 1 : 0);
                }));
  }

  private static void vote(Decoding it) {
    IntBinaryOperator verdict =
        switch (it.opcode().takeOneOf("all", "any", "uni", "ballot")) {
          case "all" -> (ayes, party) -> ayes == party ? 1 : 0;
          case "any" -> (ayes, party) -> ayes != 0 ? 1 : 0;
          case "uni" -> (ayes, party) -> ayes == 0 || ayes == party ? 1 : 0;
          default -> (ayes, party) -> ayes;
        };
    Register result = it.output(0, it.opcode().type());
    exchange(
        it,
        it.input(1, PRED),
        (frame, mask, party, offers) ->
            result.fill(frame, mask, verdict.applyAsInt(lanesOffering(1, party, offers), party)));
  }

  private static void match(Decoding it) {
    boolean wantsAll = it.opcode().takeOneOf("all", "any").equals("all");
    Register result = it.output(it.parts(0).get(0), B32);
    Register allAgree = secondResult(it);
    exchange(
        it,
        it.input(1, it.opcode().type()),
        (frame, mask, party, offers) ->
            Wave.forEach(
                mask,
                lane -> {
                  int same = lanesOffering(offers[lane], party, offers);
                  result.set(frame, lane, wantsAll && same != party ? 0 : same);
                  allAgree.set(frame, lane, same == party ? 1 : 0);
                }));
  }

  private static void reduce(Decoding it, Type type) {
    String operation = it.opcode().takeOneOf("add", "min", "max", "and", "or", "xor");
    Formula combine = MemoryOps.combination(it.opcode(), operation, type);
    Register result = it.output(0, type);
    exchange(
        it,
        it.input(1, type),
        (frame, mask, party, offers) -> {
          int first = Integer.numberOfTrailingZeros(party);
          long value = offers[first];
          for (int left = party & (party - 1); left != 0; left &= left - 1) {
            value = combine.of(value, offers[Integer.numberOfTrailingZeros(left)], 0, 0);
          }
          result.fill(frame, mask, value);
        });
  }

  private static void elect(Decoding it) {
    Register leader = it.output(it.parts(0).get(0), B32);
    Register isLeader = secondResult(it);
    exchange(
        it,
        it.names().constant(0, B32),
        (frame, mask, party, offers) ->
            Wave.forEach(
                mask,
                lane -> {
                  leader.set(frame, lane, Integer.numberOfTrailingZeros(party));
                  isLeader.set(frame, lane, lane == Integer.numberOfTrailingZeros(party) ? 1 : 0);
                }));
  }

  /**
   * {@code bar.sync name, count}, {@code bar.arrive name, count}, {@code bar.red d, name, count,
   * p}.
   */
  private static void barrier(Decoding it) {
    Opcode opcode = it.opcode();
    opcode.ignore(List.of("cta", "aligned")::contains);
    String kind = opcode.takeOneOf("sync", "arrive", "red");
    boolean reduces = kind.equals("red");
    opcode.require(!opcode.take("cluster"));
    int first = reduces ? 1 : 0;
    Register name = it.input(first, U32);
    Register count =
        it.operandCount() > (reduces ? 3 : 1)
            ? it.input(first + 1, U32)
            : it.names().constant(Barriers.ALL, U32);
    Register vote = reduces ? it.input(it.operandCount() - 1, PRED) : it.names().constant(0, PRED);
    Barriers.Outcome outcome = reduces ? reduction(it) : (lanes, threads, votes) -> {};
    it.emitSteering(
        lanes -> {
          Frame frame = lanes.frame();
          int lane = Integer.numberOfTrailingZeros(lanes.mask());
          int votes = Integer.bitCount(vote.ballot(frame, lanes.mask()));
          int threads = (int) count.get(frame, lane);
          Barriers barriers = lanes.wave().launch().barriers();
          if (kind.equals("arrive")) {
            barriers.arrive(lanes, name.get(frame, lane), threads, votes);
          } else {
            barriers.await(lanes, name.get(frame, lane), threads, votes, outcome);
          }
        });
  }

  private static Barriers.Outcome reduction(Decoding it) {
    IntBinaryOperator verdict =
        switch (it.opcode().takeOneOf("popc", "and", "or")) {
          case "and" -> (threads, votes) -> votes == threads ? 1 : 0;
          case "or" -> (threads, votes) -> votes > 0 ? 1 : 0;
          default -> (threads, votes) -> votes;
        };
    Register result = it.output(0, it.opcode().type());
    return (lanes, threads, votes) ->
        result.fill(lanes.frame(), lanes.mask(), verdict.applyAsInt(threads, votes));
  }
}
