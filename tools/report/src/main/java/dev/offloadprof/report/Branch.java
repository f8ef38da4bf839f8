package dev.offloadprof.report;

import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.report.internal.model.CountedRegion;
import dev.offloadprof.report.internal.model.Status;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A condition with the counts of both sides, summed over the instantiations of its function. */
public final class Branch {
  /** What makes two branches the same. It starts with a position in the file. */
  private final long[] place;

  private final CountedRegion region;
  private final boolean canBeTrue;
  private final boolean canBeFalse;
  private final Status status;

  Branch(CountedRegion region, Status status) {
    this(region.place(), region, region.canBeTrue(), region.canBeFalse(), status);
  }

  private Branch(
      long[] place, CountedRegion region, boolean canBeTrue, boolean canBeFalse, Status status) {
    this.place = place;
    this.region = region;
    this.canBeTrue = canBeTrue;
    this.canBeFalse = canBeFalse;
    this.status = status;
  }

  /** Sorts by place, drops those with no side left, and adds each to the first of its place. */
  static List<Branch> summed(List<Branch> branches) {
    Map<long[], Branch> sums = new TreeMap<>(Arrays::compare);
    for (Branch branch : branches) {
      if (branch.canBeTrue || branch.canBeFalse) {
        sums.merge(branch.place, branch, Branch::plus);
      }
    }
    return List.copyOf(sums.values());
  }

  private Branch plus(Branch other) {
    return new Branch(
        place,
        region.plus(other.region),
        canBeTrue || other.canBeTrue,
        canBeFalse || other.canBeFalse,
        other.status == Status.UNKNOWN ? other.status : status);
  }

  Branch unknown() {
    return new Branch(place, region, canBeTrue, canBeFalse, Status.UNKNOWN);
  }

  Status status() {
    return status;
  }

  boolean isCounted() {
    return status == Status.COUNTED;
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
