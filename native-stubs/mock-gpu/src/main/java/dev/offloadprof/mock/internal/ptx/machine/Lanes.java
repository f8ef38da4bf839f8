package dev.offloadprof.mock.internal.ptx.machine;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lanes of one wave that are at the same step of the same call, and so run together. */
public final class Lanes {
  /** Lanes that cannot go on until others arrive. */
  interface Wait {
    /** Goes on from "waits for", in a message. */
    String what();
  }

  private final Wave wave;
  private Frame frame;
  private int next;
  private int mask;
  private @Nullable Wait wait;
  private boolean isSpinning;

  Lanes(Frame frame, int next, int mask) {
    this.wave = frame.wave();
    this.frame = frame;
    this.next = next;
    this.mask = mask;
  }

  public Wave wave() {
    return wave;
  }

  public Frame frame() {
    return frame;
  }

  public int mask() {
    return mask;
  }

  /** Parts some of these lanes from the others, and returns them. */
  public Lanes part(int some) {
    if (some == mask) {
      return this;
    }
    mask &= ~some;
    Lanes parted = new Lanes(frame, next, some);
    wave.add(parted);
    return parted;
  }

  public void jump(int step) {
    next = step;
  }

  public void call(Routine routine, List<Slot> arguments, List<Slot> results) {
    if (arguments.size() != routine.parameters().size()
        || results.size() > routine.results().size()) {
      throw new Fault(Fault.Kind.LAUNCH_FAILURE, "called a function that has other parameters");
    }
    Frame callee = new Frame(wave, routine, new Frame.Return(frame, next, results), mask);
    for (int i = 0; i < arguments.size(); i++) {
      arguments.get(i).copyTo(frame, routine.parameters().get(i), callee, mask);
    }
    frame = callee;
    next = 0;
  }

  public void returnToCaller() {
    Frame.Return back = frame.back();
    if (back == null) {
      exit();
      return;
    }
    for (int i = 0; i < back.results().size(); i++) {
      frame.routine().results().get(i).copyTo(frame, back.results().get(i), back.frame(), mask);
    }
    frame.leave(mask);
    frame = back.frame();
    next = back.step();
  }

  public void exit() {
    frame.leave(mask);
    for (Frame.Return back = frame.back(); back != null; back = back.frame().back()) {
      back.frame().leave(mask);
    }
    wave.end(this);
  }

  /** Lets all other lanes of the workgroup go first, as one of them may hold a lock. */
  public void setSpinning(boolean spinning) {
    isSpinning = spinning;
  }

  void setWait(@Nullable Wait wait) {
    this.wait = wait;
  }

  @Nullable Wait waitsFor() {
    return wait;
  }

  boolean isReady() {
    return wait == null && !isSpinning;
  }

  /** Runs up to a step after which other lanes may be further behind. */
  void run() {
    Routine routine = frame.routine();
    Step step;
    do {
      step = routine.step(next++);
      try {
        step.run(this);
      } catch (Fault fault) {
        throw fault.at(step.place().get());
      }
    } while (!step.steers());
  }

  /** Where waiting lanes stopped. */
  String place() {
    return frame.routine().step(next - 1).place().get();
  }

  /** Takes in other lanes if they are at the same place. */
  boolean absorb(Lanes other) {
    boolean meets = frame == other.frame && next == other.next;
    mask |= meets ? other.mask : 0;
    return meets;
  }

  /** Lanes inside a call are past those before the call, and behind those after it. */
  boolean isBehind(Lanes other) {
    Frame mine = frame;
    Frame theirs = other.frame;
    int myPlace = 2 * next;
    int theirPlace = 2 * other.next;
    while (mine != theirs) {
      if (mine.depth() >= theirs.depth()) {
        Frame.Return back = Objects.requireNonNull(mine.back());
        mine = back.frame();
        myPlace = 2 * back.step() - 1;
      } else {
        Frame.Return back = Objects.requireNonNull(theirs.back());
        theirs = back.frame();
        theirPlace = 2 * back.step() - 1;
      }
    }
    return myPlace < theirPlace;
  }
}
