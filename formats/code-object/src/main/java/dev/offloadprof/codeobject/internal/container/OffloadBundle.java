package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.code.ElfCodeObject;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.Source;
import dev.offloadprof.codeobject.internal.target.AmdgpuTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import java.util.ArrayList;
import java.util.List;

/** clang's offload bundle: a list of named entries, each with an offset and a size. */
final class OffloadBundle {
  static final String MAGIC = "__CLANG_OFFLOAD_BUNDLE__";

  private static final int HEADER_BYTES = 32;
  private static final int ENTRY_BYTES = 24;
  private static final int MAX_ID_BYTES = 1024;
  private static final String BITCODE_MAGIC = "BC";

  private OffloadBundle() {}

  static long length(Source source) throws CodeObjectException {
    long end = HEADER_BYTES;
    for (Slot slot : slots(source)) {
      end = Math.max(end, slot.end());
    }
    return end;
  }

  static Image parse(Bytes bundle) throws CodeObjectException {
    List<EntryImage.Entry> entries = new ArrayList<>();
    long total = 0;
    for (Slot slot : slots(bundle)) {
      if (slot.size() > 0 && !slot.id().startsWith("host-")) {
        Bytes code = bundle.read(slot.offset(), slot.size(), "a bundle entry");
        // Thousands of entries over the same bytes would each take time and heap.
        total += slot.size();
        if (total > bundle.length()) {
          throw new CodeObjectException("the bundle is damaged: its entries overlap");
        }
        entries.add(new Entry(targetOf(slot.id(), code), code));
      }
    }
    return new EntryImage(Platform.HIP, entries);
  }

  /** Like HIP, believes the id of a hipv4 entry, and asks the code object of an older one. */
  private static Target targetOf(String id, Bytes code) throws CodeObjectException {
    if (!code.matches(0, ElfFile.MAGIC)) {
      return new Target.Intermediate(code.matches(0, BITCODE_MAGIC) ? "bitcode for " + id : id);
    }
    return id.startsWith("hipv4-amdgcn-")
        ? AmdgpuTarget.parse(id)
        : ElfCodeObject.parse(code).target();
  }

  private static List<Slot> slots(Source source) throws CodeObjectException {
    Bytes header = source.read(0, HEADER_BYTES, "the bundle's header");
    if (!header.matches(0, MAGIC)) {
      throw ImageFormat.notAnImage(header);
    }
    int count = Limits.check(header.u64(24), Limits.ENTRIES, "the number of bundle entries");
    List<Slot> slots = new ArrayList<>();
    long at = HEADER_BYTES;
    for (int i = 0; i < count; i++) {
      Bytes entry = source.read(at, ENTRY_BYTES, "the bundle's list of entries");
      int offset = Limits.check(entry.u64(0), Limits.IMAGE_BYTES, "the offset of a bundle entry");
      int size = Limits.check(entry.u64(8), Limits.IMAGE_BYTES, "the size of a bundle entry");
      int idBytes = Limits.check(entry.u64(16), MAX_ID_BYTES, "the length of a bundle entry's id");
      String id = source.read(at + ENTRY_BYTES, idBytes, "a bundle entry's id").string(0);
      at += ENTRY_BYTES + idBytes;
      slots.add(new Slot(id, offset, size, size == 0 ? at : Math.max(at, (long) offset + size)));
    }
    return slots;
  }

  private record Slot(String id, long offset, long size, long end) {}

  private record Entry(Target target, Bytes code) implements EntryImage.Entry {
    @Override
    public CodeObject open() throws CodeObjectException {
      return ElfCodeObject.parse(code);
    }
  }
}
