package dev.offloadprof.internal.collect;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that can be let go and made again. Thread-safe and lock-free; at worst two threads both
 * make it.
 */
final class Reloadable<T> {
  private volatile @Nullable T held;
  private volatile @Nullable Reference<T> loose;

  Reloadable(T value) {
    held = value;
  }

  /** Null if it would have to be made. */
  @Nullable T peek() {
    T value = held;
    Reference<T> reference = loose;
    return value != null || reference == null ? value : reference.get();
  }

  /** What is asked for once, as by each snapshot, then stays until the heap is short. */
  T get(Supplier<T> maker) {
    T value = peek();
    if (value == null) {
      value = maker.get();
      loose = new SoftReference<>(value);
    }
    return value;
  }

  void hold(Supplier<T> maker) {
    T value = peek();
    held = value != null ? value : maker.get();
  }

  void drop() {
    held = null;
  }

  /** Unlike after {@link #drop}, it stays the same instance for as long as anything holds it. */
  void letGo() {
    T value = held;
    if (value != null) {
      loose = new WeakReference<>(value);
      held = null;
    }
  }
}
