package dev.offloadprof.codeobject.internal.elf;

/** An ELF section header. */
public record Section(
    long nameOffset, long type, long flags, long address, long offset, long size, long link) {
  public static final int SYMTAB = 2;
  public static final int RELA = 4;
  public static final int NOTE = 7;
  public static final int NOBITS = 8;
  public static final int DYNSYM = 11;

  static final int BYTES = 64;

  private static final int ALLOC = 0x2;
  private static final int EXECUTABLE = 0x4;
  private static final int COMPRESSED = 0x800;

  public boolean isLoaded() {
    return (flags & ALLOC) != 0;
  }

  public boolean isCode() {
    return (flags & EXECUTABLE) != 0;
  }

  boolean isCompressed() {
    return (flags & COMPRESSED) != 0;
  }
}
