package dev.offloadprof.format;

/** How many value-profiling sites of each kind a function declares. */
public record ValueSites(int indirectCalls, int memorySizes, int vtables) {
  public static final ValueSites NONE = new ValueSites(0, 0, 0);

  /** LLVM numbers the kinds from 0, in the order of this record's components. */
  public static final int KINDS = 3;

  public static ValueSites of(int indirectCalls, int memorySizes, int vtables) {
    return (indirectCalls | memorySizes | vtables) == 0
        ? NONE
        : new ValueSites(indirectCalls, memorySizes, vtables);
  }

  public int ofKind(int kind) {
    return switch (kind) {
      case 0 -> indirectCalls;
      case 1 -> memorySizes;
      case 2 -> vtables;
      default -> throw new IndexOutOfBoundsException(kind);
    };
  }

  public boolean isEmpty() {
    return (indirectCalls | memorySizes | vtables) == 0;
  }
}
