package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.ptx.KernelSelection;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The PTX rewriter, and the reader of the counter maps that it leaves. */
final class Rewriting {
  static final String HEADER = ".version 8.0\n.target sm_90, debug\n.address_size 64\n";

  private Rewriting() {}

  /** Rewrites in both modes. The counter map that comes of it must be readable. */
  static void rewrite(byte[] ptx) throws IOException {
    PtxRewriter rewriter = PtxRewriter.of(ptx);
    readBack(rewriter.rewrite(RewriteRequest.PROFILE));
    readBack(
        rewriter.rewrite(new RewriteRequest(true, KernelSelection.ALL, Map.of(), Map.of(), true)));
  }

  private static void readBack(byte[] rewritten) throws IOException {
    Optional<String> refusal =
        Parsers.refusal(() -> Parsers.codeObjects(Images.parse(rewritten).codeObjects()));
    if (refusal.isPresent() && refusal.get().contains("counter map")) {
      throw new AssertionError("The rewriter wrote what cannot be read: " + refusal.get());
    }
  }

  /** Takes a map as it is before compression, since a changed zlib stream fails its checksum. */
  static void readCounterMap(byte[] body) throws IOException {
    Binary compressed = new Binary().add(body).deflatedWith(0, new Binary());
    byte[] map =
        new Binary().u32(1, body.length, compressed.size()).u64(0).add(compressed).toArray();
    StringJoiner ptx =
        new StringJoiner(
            ",", HEADER + ".global .b8 __offloadprof_ptx_map_0[" + map.length + "] = {", "};");
    for (byte value : map) {
      ptx.add(Integer.toString(Byte.toUnsignedInt(value)));
    }
    Parsers.counterMaps(Images.parse(ptx.toString().getBytes(ISO_8859_1)).codeObjects().get(0));
  }

  /** A file, a profiled kernel with a loop, and a covered function with one condition. */
  static byte[] counterMapSeed() {
    Binary map = new Binary().u32(1, 0, 1).text("f").u32(0, 2);
    map.u32(1)
        .text("k")
        .u32(8, 0, 0, 1, 2)
        .u32(1, 4, 1, 0, 7, 3)
        .u32(4, 2, 0, -1, 0, 1, -1, 1, 0, 6, 1, 2, -1);
    map.u32(1)
        .text("g")
        .u32(3, 1, 1, 1)
        .text("g")
        .u32(0, 1, 1, 0)
        .u32(1, 0, 2, 3, 0)
        .u32(1, 0, 2, 7, 1, 2);
    return map.toArray();
  }
}
