package dev.offloadprof.codeobject.rewritten;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.rewritten.CoveredFunction.Position;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.DeflaterOutputStream;

/** Encodes a {@link CounterMap}, in the format that docs/formats.md describes. */
public final class MapWriter {
  public static final int VERSION = 1;
  public static final int HEADER_BYTES = 20;
  public static final int PROFILED = 0;
  public static final int COVERED = 1;
  public static final int COVERED_KERNEL = 2;

  private final ByteArrayOutputStream body = new ByteArrayOutputStream();

  private MapWriter() {}

  public static byte[] encode(CounterMap map) {
    MapWriter writer = new MapWriter();
    writer.list(map.files(), writer::file);
    writer.list(map.functions(), writer::function);

    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream deflater = new DeflaterOutputStream(compressed)) {
      writer.body.writeTo(deflater);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ByteBuffer.allocate(HEADER_BYTES + compressed.size())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(VERSION)
        .putInt(writer.body.size())
        .putInt(compressed.size())
        .putLong(map.id())
        .put(compressed.toByteArray())
        .array();
  }

  @SuppressWarnings("EnumOrdinal") // Origin promises its order.
  private void file(SourceFile file) {
    numbers(file.origin().ordinal());
    text(file.name());
    bytes(file.text());
  }

  private void function(CountedFunction function) {
    text(function.name());
    numbers(function.counterCount());
    if (function instanceof ProfiledFunction profiled) {
      numbers(
          PROFILED,
          profiled.launchCounter(),
          profiled.gridCounter(),
          profiled.sampleEntryCounter());
      list(profiled.blocks(), this::block);
      list(profiled.edges(), edge -> numbers(edge.from(), edge.to(), edge.counter()));
    } else if (function instanceof CoveredFunction covered) {
      if (covered.launchCounter() == CountedFunction.NO_COUNTER) {
        numbers(COVERED);
      } else {
        numbers(COVERED_KERNEL, covered.launchCounter());
      }
      list(covered.bodies(), this::body);
    }
  }

  private void block(ProfiledFunction.Block block) {
    numbers(block.waveCounter());
    list(block.spans(), span -> numbers(span.file(), span.line(), span.instructions()));
  }

  private void body(CoveredFunction.Body code) {
    text(code.name());
    at(code.start(), code.entryCounter());
    list(code.statements(), statement -> at(statement.position(), statement.counter()));
    list(code.conditions(), each -> at(each.position(), each.trueCounter(), each.falseCounter()));
  }

  private void at(Position position, int... counters) {
    numbers(position.file(), position.line(), position.column());
    numbers(counters);
  }

  private <T> void list(List<T> items, Consumer<T> writer) {
    numbers(items.size());
    items.forEach(writer);
  }

  private void text(String text) {
    bytes(text.getBytes(UTF_8));
  }

  private void bytes(byte[] bytes) {
    numbers(bytes.length);
    body.writeBytes(bytes);
  }

  private void numbers(int... numbers) {
    ByteBuffer encoded = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    encoded.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(numbers);
    body.writeBytes(encoded.array());
  }
}
