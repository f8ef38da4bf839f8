package dev.offloadprof.mock.internal.ptx.machine;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A decoded instruction.
 *
 * @param guard the predicate that a lane must have
 * @param steers whether lanes may be elsewhere afterwards, or waiting
 * @param place says where it stands in the source, for a message
 */
public record Step(
    @Nullable Register guard,
    boolean isGuardNegated,
    Action action,
    boolean steers,
    Supplier<String> place) {

  void run(Lanes lanes) {
    int mask = lanes.mask();
    if (guard != null) {
      int set = guard.ballot(lanes.frame(), mask);
      mask = isGuardNegated ? mask & ~set : set;
    }
    if (mask != 0) {
      action.run(lanes, mask);
    }
  }
}
