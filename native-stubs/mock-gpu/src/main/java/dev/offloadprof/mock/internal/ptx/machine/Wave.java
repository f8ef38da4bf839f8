package dev.offloadprof.mock.internal.ptx.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A warp. It always runs those of its lanes that are furthest behind, so parted lanes meet again.
 */
public final class Wave {
  public static final int SIZE = 32;

  /** After this many blocks the next wave runs, in case this one is waiting for it in a loop. */
  private static final int BLOCKS_PER_TURN = 10_000;

  private final Launch launch;
  private final int firstThread;
  private final int launched;
  private final Memory memory;
  private final Exchanges exchanges = new Exchanges(this);
  private final List<Lanes> parts = new ArrayList<>();
  private @Nullable Routine toStart;
  private int alive;

  Wave(Launch launch, int firstThread, int launched) {
    this.launch = launch;
    this.firstThread = firstThread;
    this.launched = launched;
    this.memory = new Memory(launch);
  }

  /** In the order of the lanes' numbers, which is thus the order of their atomics. */
  public static void forEach(int mask, IntConsumer action) {
    for (int left = mask; left != 0; left &= left - 1) {
      action.accept(Integer.numberOfTrailingZeros(left));
    }
  }

  public Launch launch() {
    return launch;
  }

  /** The number of lane 0 in the workgroup. */
  public int firstThread() {
    return firstThread;
  }

  public Memory memory() {
    return memory;
  }

  public Exchanges exchanges() {
    return exchanges;
  }

  /** The lanes that have not ended. */
  int alive() {
    return alive;
  }

  List<Lanes> parts() {
    return parts;
  }

  /** It gets its registers only at its first turn, when an earlier wave may be done with them. */
  void start(Routine kernel) {
    toStart = kernel;
    alive = launched;
  }

  void add(Lanes parted) {
    parts.add(parted);
  }

  /** Nobody waits for lanes that have ended. */
  void end(Lanes lanes) {
    parts.remove(lanes);
    alive &= ~lanes.mask();
    exchanges.completeThoseReady();
    launch.barriers().completeThoseReady();
  }

  /** Returns whether any lane could run. */
  boolean takeTurn() {
    if (toStart != null) {
      parts.add(new Lanes(new Frame(this, toStart, null, alive), 0, alive));
      toStart = null;
    }
    parts.forEach(lanes -> lanes.setSpinning(false));
    int blocks = 0;
    for (Lanes next; blocks < BLOCKS_PER_TURN && (next = furthestBehind()) != null; blocks++) {
      next.run();
    }
    return blocks > 0;
  }

  void requireEnded() {
    for (Lanes lanes : parts) {
      Lanes.Wait wait = lanes.waitsFor();
      if (wait != null) {
        int thread = firstThread + Integer.numberOfTrailingZeros(lanes.mask());
        String message =
            "can never end: in workgroup %d every thread is waiting, and thread %d for %s"
                .formatted(launch.workgroup(), thread, wait.what());
        throw new Fault(Fault.Kind.LAUNCH_FAILURE, message).at(lanes.place());
      }
    }
  }

  private @Nullable Lanes furthestBehind() {
    Lanes best = null;
    for (int i = 0; i < parts.size(); i++) {
      Lanes lanes = parts.get(i);
      if (!lanes.isReady()) {
        continue;
      }
      if (best != null && best.absorb(lanes)) {
        parts.remove(i--);
      } else if (best == null || lanes.isBehind(best)) {
        best = lanes;
      }
    }
    return best;
  }
}
