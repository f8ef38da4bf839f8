package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.compress.Compression;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Source;
import java.util.List;
import java.util.OptionalLong;

/**
 * An offload bundle compressed as a whole (CCOB). It is decompressed on each use and not kept,
 * since a host library may hold hundreds.
 */
final class CompressedBundle implements Image {
  static final String MAGIC = "CCOB";

  private final Header header;
  private final Bytes payload;

  private CompressedBundle(Header header, Bytes payload) {
    this.header = header;
    this.payload = payload;
  }

  static long length(Source source) throws CodeObjectException {
    Header header = Header.read(source);
    return header.totalBytes().isPresent()
        ? header.totalBytes().getAsLong()
        : header.method().endOfStream(source, header.bytes(), header.bundleBytes());
  }

  static Image parse(Bytes image) throws CodeObjectException {
    Header header = Header.read(image);
    Bytes whole = image.read(0, length(image), "the compressed bundle");
    return new CompressedBundle(header, whole.from(header.bytes(), "the compressed bundle"));
  }

  @Override
  public Platform platform() {
    return Platform.HIP;
  }

  @Override
  public List<CodeObject> codeObjects() throws CodeObjectException {
    return decompress().codeObjects();
  }

  @Override
  public CodeObject select(String deviceArchitecture) throws CodeObjectException {
    return decompress().select(deviceArchitecture);
  }

  private Image decompress() throws CodeObjectException {
    return OffloadBundle.parse(header.method().decompress(payload, header.bundleBytes()));
  }

  /**
   * Version 1 does not give its own length. Each version ends with a hash, which is not checked.
   */
  private record Header(int bytes, Compression method, OptionalLong totalBytes, long bundleBytes) {
    static Header read(Source source) throws CodeObjectException {
      String what = "the compressed bundle's header";
      Bytes start = source.read(0, 8, what);
      Compression method =
          switch (start.u16(6)) {
            case 0 -> Compression.ZLIB;
            case 1 -> Compression.ZSTD;
            default -> throw unknown("method " + start.u16(6));
          };
      return switch (start.u16(4)) {
        case 1 -> new Header(20, method, OptionalLong.empty(), source.read(8, 4, what).u32(0));
        case 2 -> {
          Bytes sizes = source.read(8, 8, what);
          yield new Header(24, method, OptionalLong.of(sizes.u32(0)), sizes.u32(4));
        }
        case 3 -> {
          Bytes sizes = source.read(8, 16, what);
          yield new Header(32, method, OptionalLong.of(sizes.u64(0)), sizes.u64(8));
        }
        default -> throw unknown("version " + start.u16(4));
      };
    }

    private static CodeObjectException unknown(String what) {
      return new CodeObjectException(
          "the compressed bundle has the unknown " + what + "; compile with --no-offload-compress");
    }
  }
}
