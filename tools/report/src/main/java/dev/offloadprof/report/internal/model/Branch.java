package dev.offloadprof.report.internal.model;

import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A condition with the counts of both sides, summed over the instantiations of its function.
 *
 * @param place what makes two branches the same; starts with a position in the file
 * @param canBeTrue false if the compiler ruled that side out
 */
@SuppressWarnings("ArrayRecordComponent")
public record Branch(long[] place, CountedRegion region, boolean canBeTrue, boolean canBeFalse)
    implements Comparable<Branch> {

  static Branch at(long[] place, CountedRegion region) {
    return new Branch(
        place,
        region,
        region.region().counter() != Counter.ZERO,
        region.region().falseCounter() != Counter.ZERO);
  }

  /** Sorts by place, sums the branches of each place, and drops those with no side left. */
  static List<Branch> summed(List<Branch> branches) {
    branches.sort(null);
    List<Branch> sums = new ArrayList<>(branches.size());
    for (Branch branch : branches) {
      if (!branch.canBeTrue && !branch.canBeFalse) {
        continue;
      }
      if (sums.isEmpty() || sums.getLast().compareTo(branch) != 0) {
        sums.add(branch);
      } else {
        Branch sum = sums.removeLast();
        sums.add(
            new Branch(
                sum.place,
                sum.region.plus(branch.region),
                sum.canBeTrue || branch.canBeTrue,
                sum.canBeFalse || branch.canBeFalse));
      }
    }
    return sums;
  }

  public int line() {
    return Position.line(place[0]);
  }

  public int sides() {
    return (canBeTrue ? 1 : 0) + (canBeFalse ? 1 : 0);
  }

  public int sidesTaken() {
    return (region.count() > 0 ? 1 : 0) + (region.falseCount() > 0 ? 1 : 0);
  }

  @Override
  public int compareTo(Branch other) {
    return Arrays.compare(place, other.place);
  }
}
