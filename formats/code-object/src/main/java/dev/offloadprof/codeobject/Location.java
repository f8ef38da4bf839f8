package dev.offloadprof.codeobject;

/** Where a piece of profile data lies once its code object is loaded. */
public sealed interface Location {
  /** On amdgcn: an ELF virtual address, to which the load bias is added. */
  record Virtual(long address) implements Location {}

  /** On nvptx: a place in a global, which is looked up by its name. */
  record Symbol(String name, long offset) implements Location {
    public Symbol(String name) {
      this(name, 0);
    }
  }
}
