package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.internal.code.ElfCodeObject;
import dev.offloadprof.codeobject.internal.code.PtxCodeObject;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Source;
import java.util.HexFormat;

/** The kinds of image: how each is recognised, measured and parsed. */
public enum ImageFormat {
  ELF,
  BUNDLE,
  COMPRESSED_BUNDLE,
  FAT_BINARY,
  PTX;

  private static final int MAGIC_BYTES = 4;

  /** Text is taken for PTX here, and checked when it is parsed. */
  public static ImageFormat of(Source source) throws CodeObjectException {
    Bytes magic = source.read(0, MAGIC_BYTES, "the magic number");
    if (magic.matches(0, ElfFile.MAGIC)) {
      return ELF;
    } else if (magic.matches(0, OffloadBundle.MAGIC.substring(0, MAGIC_BYTES))) {
      return BUNDLE;
    } else if (magic.matches(0, CompressedBundle.MAGIC)) {
      return COMPRESSED_BUNDLE;
    } else if (magic.u32(0) == FatBinary.MAGIC) {
      return FAT_BINARY;
    } else if (PtxCodeObject.canStartWith(magic.u8(0))) {
      return PTX;
    }
    throw notAnImage(magic);
  }

  public static CodeObjectException notAnImage(Bytes image) throws CodeObjectException {
    Bytes start = image.read(0, Math.min(image.length(), MAGIC_BYTES), "the magic number");
    return new CodeObjectException(
        "this is not a code object (ELF, offload bundle, PTX, cubin or fat binary): it starts with the bytes "
            + HexFormat.ofDelimiter(" ").formatHex(start.toArray()));
  }

  public static Image parseAny(Bytes bytes) throws CodeObjectException {
    return of(bytes).parse(bytes);
  }

  /** The length of the image at the start of the source. */
  public long length(Source source) throws CodeObjectException {
    return switch (this) {
      case ELF -> new ElfFile(source).length();
      case BUNDLE -> OffloadBundle.length(source);
      case COMPRESSED_BUNDLE -> CompressedBundle.length(source);
      case FAT_BINARY -> FatBinary.length(source);
      case PTX -> source.textLength();
    };
  }

  Image parse(Bytes bytes) throws CodeObjectException {
    return switch (this) {
      case ELF -> EntryImage.of(ElfCodeObject.parse(bytes));
      case BUNDLE -> OffloadBundle.parse(bytes);
      case COMPRESSED_BUNDLE -> CompressedBundle.parse(bytes);
      case FAT_BINARY -> FatBinary.parse(bytes);
      case PTX -> EntryImage.of(PtxCodeObject.parse(bytes));
    };
  }
}
