package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.code.ElfCodeObject;
import dev.offloadprof.codeobject.internal.code.PtxCodeObject;
import dev.offloadprof.codeobject.internal.compress.Compression;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.Source;
import dev.offloadprof.codeobject.internal.target.CudaTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import java.util.ArrayList;
import java.util.List;

/** CUDA's fat binary: a header, then entries that each have a header of their own. */
final class FatBinary {
  static final long MAGIC = 0xba55ed50L;

  private static final int HEADER_BYTES = 16;
  private static final int MIN_ENTRY_HEADER_BYTES = 48;

  private static final int KIND_PTX = 1;
  private static final int KIND_CUBIN = 2;

  private static final long LZ4 = 0x2000;
  private static final long ZSTD = 0x8000;
  private static final long ARCHITECTURE_SPECIFIC = 0x100000;
  private static final long FAMILY_SPECIFIC = 0x200000;

  private FatBinary() {}

  static long length(Source source) throws CodeObjectException {
    Bytes header = source.read(0, HEADER_BYTES, "the fat binary's header");
    if (header.u16(6) < HEADER_BYTES) {
      throw new CodeObjectException("the fat binary is damaged: its header is too short");
    }
    long entries = Limits.check(header.u64(8), Limits.IMAGE_BYTES, "the size of the fat binary");
    return header.u16(6) + entries;
  }

  static Image parse(Bytes image) throws CodeObjectException {
    Bytes rest =
        image.read(0, length(image), "the fat binary").from(image.u16(6), "the fat binary");
    List<EntryImage.Entry> entries = new ArrayList<>();
    while (rest.length() > 0) {
      Bytes header = rest.read(0, rest.u32(4), "an entry's header");
      if (header.length() < MIN_ENTRY_HEADER_BYTES) {
        throw new CodeObjectException("the fat binary is damaged: an entry's header is too short");
      }
      Bytes payload = rest.read(header.length(), header.u64(8), "a fat binary entry");
      entries.add(new Entry(targetOf(header), header, payload));
      Limits.check(entries.size(), Limits.ENTRIES, "the number of fat binary entries");
      rest = rest.from(header.length() + payload.length(), "the fat binary");
    }
    return new EntryImage(Platform.CUDA, entries);
  }

  private static Target targetOf(Bytes header) throws CodeObjectException {
    int kind = header.u16(0);
    int capability = header.u16(28);
    if (kind != KIND_PTX && kind != KIND_CUBIN) {
      return new Target.Intermediate("intermediate code for sm_" + capability);
    }
    long flags = header.u64(40);
    String suffix =
        (flags & ARCHITECTURE_SPECIFIC) != 0 ? "a" : (flags & FAMILY_SPECIFIC) != 0 ? "f" : "";
    return new CudaTarget(capability, suffix, kind == KIND_PTX);
  }

  private record Entry(Target target, Bytes header, Bytes payload) implements EntryImage.Entry {
    @Override
    public CodeObject open() throws CodeObjectException {
      return header.u16(0) == KIND_PTX ? PtxCodeObject.parse(code()) : ElfCodeObject.parse(code());
    }

    @Override
    public long decompressedBytes() throws CodeObjectException {
      return isCompressed()
          ? Limits.check(header.u64(56), Limits.IMAGE_BYTES, "the decompressed size")
          : 0;
    }

    private boolean isCompressed() throws CodeObjectException {
      return (header.u64(40) & (LZ4 | ZSTD)) != 0;
    }

    private Bytes code() throws CodeObjectException {
      if (!isCompressed()) {
        return payload;
      }
      Compression method = (header.u64(40) & ZSTD) != 0 ? Compression.ZSTD : Compression.LZ4;
      return method.decompress(
          payload.read(0, header.u32(16), "a compressed entry"), decompressedBytes());
    }
  }
}
