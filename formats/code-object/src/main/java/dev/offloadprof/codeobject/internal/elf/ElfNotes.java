package dev.offloadprof.codeobject.internal.elf;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.util.Optional;
import java.util.OptionalInt;

/** What an ELF file says about itself in notes and comments. Damage here only loses the remark. */
public final class ElfNotes {
  private static final String CLANG = "clang version ";
  private static final int GNU_BUILD_ID = 3;
  private static final int HEADER_BYTES = 12;
  private static final int MAX_BUILD_ID_BYTES = 256;
  private static final int MAX_NOTE_SECTIONS = 64;

  /** Sections can overlap, and zeros read as a note for every twelve bytes. */
  private static final int MAX_NOTES_PER_SECTION = 1024;

  private ElfNotes() {}

  /** The contents of the first note with this owner and type. */
  public static Optional<Bytes> find(ElfFile elf, String owner, int type) {
    int searched = 0;
    for (Section section : elf.sections()) {
      if (section.type() == Section.NOTE && searched++ < MAX_NOTE_SECTIONS) {
        Optional<Bytes> note = find(elf, section, owner + '\0', type);
        if (note.isPresent()) {
          return note;
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Bytes> find(ElfFile elf, Section section, String owner, int type) {
    try {
      Bytes notes = elf.contents(section);
      long at = 0;
      for (int i = 0; i < MAX_NOTES_PER_SECTION && at + HEADER_BYTES <= notes.length(); i++) {
        long contents = at + HEADER_BYTES + Bytes.alignUp(notes.u32(at), 4);
        long size = notes.u32(at + 4);
        if (notes.u32(at + 8) == type && notes.matches(at + HEADER_BYTES, owner)) {
          return Optional.of(notes.read(contents, size, "a note"));
        }
        at = contents + Bytes.alignUp(size, 4);
      }
      return Optional.empty();
    } catch (CodeObjectException damaged) {
      return Optional.empty();
    }
  }

  public static byte[] buildId(ElfFile elf) {
    Bytes id = find(elf, "GNU", GNU_BUILD_ID).orElse(Bytes.EMPTY);
    return id.length() > MAX_BUILD_ID_BYTES ? new byte[0] : id.toArray();
  }

  /** The newest clang in {@code .comment}; older ones there built the device libraries. */
  public static OptionalInt clangMajorVersion(ElfFile elf) {
    int newest = 0;
    try {
      Bytes comment = comment(elf);
      for (int at = comment.indexOf(CLANG, 0); at >= 0; at = comment.indexOf(CLANG, at + 1)) {
        newest = Math.max(newest, leadingNumber(comment, at + CLANG.length()));
      }
    } catch (CodeObjectException damaged) {
      return OptionalInt.empty();
    }
    return newest == 0 ? OptionalInt.empty() : OptionalInt.of(newest);
  }

  /** From 18 on, the first release of a major version is numbered N.1.0. */
  public static boolean clangIsSnapshot(ElfFile elf) {
    try {
      return comment(elf).indexOf(CLANG + clangMajorVersion(elf).orElse(0) + ".0.0", 0) >= 0;
    } catch (CodeObjectException damaged) {
      return false;
    }
  }

  private static Bytes comment(ElfFile elf) throws CodeObjectException {
    Optional<Section> section = elf.sectionNamed(".comment");
    return section.isPresent() ? elf.contents(section.get()) : Bytes.EMPTY;
  }

  private static int leadingNumber(Bytes text, int start) throws CodeObjectException {
    int number = 0;
    for (int at = start; at < start + 3 && Character.isDigit(text.u8(at)); at++) {
      number = number * 10 + text.u8(at) - '0';
    }
    return number;
  }
}
