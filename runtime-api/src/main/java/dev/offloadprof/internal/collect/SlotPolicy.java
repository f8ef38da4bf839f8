package dev.offloadprof.internal.collect;

/** What becomes of a layout that spreads each counter over several cells, its slots. */
public enum SlotPolicy {
  FOLD,
  /** The last slot only catches waves that have none of their own. */
  FOLD_WITHOUT_LAST,
  /** The profile keeps them. Snapshots still have their sums. */
  KEEP
}
