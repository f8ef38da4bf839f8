package dev.offloadprof.mock.internal.ptx.machine;

import java.util.List;

/**
 * The shuffles, votes and reductions that the lanes of a wave are waiting at. Each lane names the
 * members of its party, which may arrive at other instructions of the same kind.
 */
public final class Exchanges {
  /** Gives some lanes of a party their results. */
  public interface Outcome {
    /** {@code offers} holds the value of each lane of the party. */
    void deliver(Frame frame, int mask, int party, long[] offers);
  }

  /** One instruction. Only those of one kind meet. */
  public record Exchange(String kind, Register members, Register offer, Outcome outcome)
      implements Lanes.Wait {
    @Override
    public String what() {
      return "the other lanes in the mask of " + kind;
    }
  }

  private final Wave wave;
  private final long[] offers = new long[Wave.SIZE];
  private final int[] members = new int[Wave.SIZE];
  private final String[] kinds = new String[Wave.SIZE];
  private int waiting;

  Exchanges(Wave wave) {
    this.wave = wave;
  }

  public void arrive(Lanes lanes, Exchange exchange) {
    Frame frame = lanes.frame();
    Wave.forEach(
        lanes.mask(),
        lane -> {
          offers[lane] = exchange.offer().get(frame, lane);
          members[lane] = (int) exchange.members().get(frame, lane);
          kinds[lane] = exchange.kind();
        });
    waiting |= lanes.mask();
    lanes.setWait(exchange);
    completeThoseReady();
  }

  void completeThoseReady() {
    for (int left = waiting; left != 0; ) {
      int first = Integer.numberOfTrailingZeros(left);
      int party = 0;
      for (int lane = first; lane < Wave.SIZE; lane++) {
        boolean isWaiting = (left >> lane & 1) != 0;
        if (isWaiting && members[lane] == members[first] && kinds[lane].equals(kinds[first])) {
          party |= 1 << lane;
        }
      }
      left &= ~party;
      if ((members[first] & wave.alive() & ~party) == 0) {
        complete(party);
      }
    }
  }

  private void complete(int party) {
    waiting &= ~party;
    for (Lanes lanes : List.copyOf(wave.parts())) {
      int mask = lanes.mask() & party;
      if (mask != 0 && lanes.waitsFor() instanceof Exchange exchange) {
        exchange.outcome().deliver(lanes.frame(), mask, party, offers);
        lanes.part(mask).setWait(null);
      }
    }
  }
}
