package dev.offloadprof.codeobject.internal.nvptx;

import static dev.offloadprof.codeobject.rewritten.CountedFunction.NO_COUNTER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.compress.Compression;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.layout.Records;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.codeobject.rewritten.CoveredFunction;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Body;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Condition;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Position;
import dev.offloadprof.codeobject.rewritten.CoveredFunction.Statement;
import dev.offloadprof.codeobject.rewritten.MapWriter;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction.Block;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction.Edge;
import dev.offloadprof.codeobject.rewritten.ProfiledFunction.Span;
import dev.offloadprof.codeobject.rewritten.SourceFile;
import java.util.ArrayList;
import java.util.List;

/** Decodes what {@link MapWriter} wrote. Every index in the result is in range. */
final class MapReader {
  private static final String WHAT = "the counter map";

  /** Records and lists take this many times the bytes that they are decoded from, at most. */
  private static final int HEAP_PER_BYTE = 6;

  private static final int MAX_COUNTERS = 1 << 24;

  private interface Part<T> {
    T read() throws CodeObjectException;
  }

  private final Bytes body;
  private long offset;
  private int fileCount;
  private int counterCount;

  private MapReader(Bytes body) {
    this.body = body;
  }

  static CounterMap decode(Bytes encoded) throws CodeObjectException {
    if (encoded.u32(0) != MapWriter.VERSION) {
      throw new CodeObjectException(
          WHAT + " has version " + encoded.u32(0) + "; use a newer offloadprof");
    }
    Limits.checkHeapBesideImage(HEAP_PER_BYTE * encoded.u32(4), WHAT);
    Bytes compressed = encoded.read(MapWriter.HEADER_BYTES, encoded.u32(8), WHAT);
    MapReader reader = new MapReader(Compression.ZLIB.decompress(compressed, encoded.u32(4)));
    List<SourceFile> files = reader.list(reader::file);
    reader.fileCount = files.size();
    return new CounterMap(encoded.u64(12), files, reader.list(reader::function));
  }

  private SourceFile file() throws CodeObjectException {
    SourceFile.Origin[] origins = SourceFile.Origin.values();
    return new SourceFile(origins[below(origins.length)], text(), bytes());
  }

  private CountedFunction function() throws CodeObjectException {
    String name = text();
    counterCount = below(MAX_COUNTERS);
    int kind = below(MapWriter.COVERED_KERNEL + 1);
    if (kind != MapWriter.PROFILED) {
      int launches = kind == MapWriter.COVERED_KERNEL ? counter() : NO_COUNTER;
      return new CoveredFunction(name, counterCount, launches, list(this::body));
    }
    int launchCounter = counterOrNone();
    int gridCounter = counterOrNone();
    int sampleEntryCounter = below(counterCount - 1);
    List<Block> blocks =
        list(() -> new Block(between(NO_COUNTER, counterCount - 1), list(this::span)));
    int nodes = 2 * blocks.size() + 1;
    List<Edge> edges = list(() -> new Edge(below(nodes), below(nodes), counterOrNone()));
    return new ProfiledFunction(
        name, counterCount, launchCounter, gridCounter, sampleEntryCounter, blocks, edges);
  }

  private Span span() throws CodeObjectException {
    return new Span(below(fileCount), line(), below(Integer.MAX_VALUE));
  }

  private Body body() throws CodeObjectException {
    return new Body(
        text(),
        position(),
        counter(),
        list(() -> new Statement(position(), counter())),
        list(() -> new Condition(position(), counter(), counterOrNone())));
  }

  private Position position() throws CodeObjectException {
    return new Position(below(fileCount), line(), below(Integer.MAX_VALUE));
  }

  private int line() throws CodeObjectException {
    return between(1, SourceFile.MAX_LINE + 1);
  }

  private int counter() throws CodeObjectException {
    return below(counterCount);
  }

  private int counterOrNone() throws CodeObjectException {
    return between(NO_COUNTER, counterCount);
  }

  private <T> List<T> list(Part<T> item) throws CodeObjectException {
    List<T> items = new ArrayList<>();
    for (int left = below(Integer.MAX_VALUE); left > 0; left--) {
      items.add(item.read());
    }
    return List.copyOf(items);
  }

  private String text() throws CodeObjectException {
    return new String(bytes(), UTF_8);
  }

  private byte[] bytes() throws CodeObjectException {
    return take(below(Integer.MAX_VALUE)).toArray();
  }

  private int below(int end) throws CodeObjectException {
    return between(0, end);
  }

  private int between(int first, int end) throws CodeObjectException {
    int number = (int) take(Integer.BYTES).u32(0);
    if (number < first || number >= end) {
      throw Records.damaged(WHAT + " holds a number that is out of range");
    }
    return number;
  }

  private Bytes take(int length) throws CodeObjectException {
    Bytes taken = body.read(offset, length, WHAT);
    offset += length;
    return taken;
  }
}
