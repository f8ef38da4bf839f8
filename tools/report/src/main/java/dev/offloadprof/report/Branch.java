package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.model.CountedRegion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A condition with the counts of both sides, summed over the instantiations of its function. */
public final class Branch {
  /** What makes two branches the same. It starts with a position in the file. */
  private final long[] place;

  private CountedRegion region;
  private boolean canBeTrue;
  private boolean canBeFalse;

  Branch(long[] place, CountedRegion region) {
    this.place = place;
    this.region = region;
    this.canBeTrue = region.canBeTrue();
    this.canBeFalse = region.canBeFalse();
  }

  /** Sorts by place, drops those with no side left, and adds each to the first of its place. */
  static List<Branch> summed(List<Branch> branches) {
    branches.removeIf(branch -> !branch.canBeTrue && !branch.canBeFalse);
    branches.sort((a, b) -> Arrays.compare(a.place, b.place));
    List<Branch> sums = new ArrayList<>(branches.size());
    Branch sum = null;
    for (Branch branch : branches) {
      if (sum == null || !Arrays.equals(sum.place, branch.place)) {
        sum = branch;
        sums.add(sum);
      } else {
        sum.region = sum.region.plus(branch.region);
        sum.canBeTrue |= branch.canBeTrue;
        sum.canBeFalse |= branch.canBeFalse;
      }
    }
    return List.copyOf(sums);
  }

  public int line() {
    return Position.line(place[0]);
  }

  public long trueCount() {
    return region.count();
  }

  public long falseCount() {
    return region.falseCount();
  }

  /** The sides that were taken, out of those that the compiler has not ruled out. */
  public Ratio sides() {
    return new Ratio(
        (trueCount() > 0 ? 1 : 0) + (falseCount() > 0 ? 1 : 0),
        (canBeTrue ? 1 : 0) + (canBeFalse ? 1 : 0));
  }

  /** False if the compiler has ruled that side out. */
  public boolean canBeTrue() {
    return canBeTrue;
  }

  public boolean canBeFalse() {
    return canBeFalse;
  }

  CountedRegion region() {
    return region;
  }
}
