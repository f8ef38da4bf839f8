package dev.offloadprof.mock.internal.ptx.machine;

/**
 * A state space. Shared and local addresses are small offsets, and each of the two has a window
 * among the generic addresses, above all that a process can map. Global and constant addresses are
 * generic as they are, and so are those of a kernel's parameters.
 */
public enum Space {
  GLOBAL(0),
  SHARED(1),
  LOCAL(2),
  /** A called function's parameters lie in local memory. */
  PARAMETER(3),
  /** Where function pointers point. */
  CODE(4);

  private static final int WINDOW_SHIFT = 58;
  private static final long OFFSET_MASK = 0xFFFFFFFFL;

  private final long window;

  Space(long number) {
    this.window = number << WINDOW_SHIFT;
  }

  /** The generic address at which this space starts. */
  public long window() {
    return window;
  }

  public long toGeneric(long address) {
    return switch (this) {
      case GLOBAL, CODE -> address;
      case SHARED, LOCAL -> window + (address & OFFSET_MASK);
      case PARAMETER -> holds(address) ? address : LOCAL.toGeneric(address);
    };
  }

  public long fromGeneric(long address) {
    return this == SHARED || this == LOCAL ? address - window : address;
  }

  public boolean holds(long generic) {
    return this == GLOBAL ? generic >>> WINDOW_SHIFT == 0 : (generic & ~OFFSET_MASK) == window;
  }
}
