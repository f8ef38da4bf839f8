package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.Anchor;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns the image's locations into device addresses. They come from the image and the runtime's
 * look-ups alone: no pointer that was read from the device is followed.
 */
final class Addresses {
  private final Instrumentation image;
  private final DeviceMemory memory;
  private final long bias;
  private final Map<String, Range> globals = new HashMap<>();

  Addresses(Instrumentation image, DeviceMemory memory, OptionalLong knownBias)
      throws GpuException {
    this.image = image;
    this.memory = memory;
    this.bias = knownBias.isPresent() ? knownBias.getAsLong() : lookUpBias(image, memory);
  }

  /** Whether the image has nothing that a runtime can look up. */
  static boolean needsKnownBias(Instrumentation image) {
    return image.anchors().isEmpty()
        && image.functions().get(0).counters() instanceof Location.Virtual;
  }

  /** Looks up every anchor: some runtimes copy only from symbols that have been looked up. */
  private static long lookUpBias(Instrumentation image, DeviceMemory memory) throws GpuException {
    if (needsKnownBias(image)) {
      throw new GpuException(
          "it exports no variable by which to find its counters, as is usual for clang 17 and 18."
              + " Build it with 'offloadprof compile', or leave 'discover' on and do not register it");
    }
    long bias = 0;
    boolean first = true;
    for (Anchor anchor : image.anchors()) {
      Range found = memory.lookUp(anchor.symbol());
      if (first) {
        bias = found.address() - anchor.address();
        first = false;
      }
      if (found.address() != anchor.address() + bias || found.size() != anchor.size()) {
        throw ImageCheck.mismatch(anchor.symbol() + " is " + found);
      }
    }
    return bias;
  }

  long bias() {
    return bias;
  }

  DeviceArray counters() throws GpuException {
    return array(
        InstrumentedFunction::counters, function -> cells(function) * image.counterBytes());
  }

  /** Empty unless every function has uniform counters. */
  DeviceArray uniform() throws GpuException {
    boolean complete =
        image.counterBytes() == Long.BYTES
            && image.functions().stream().allMatch(function -> function.uniform() != null);
    return array(InstrumentedFunction::uniform, f -> complete ? cells(f) * Long.BYTES : 0);
  }

  DeviceArray bitmap() throws GpuException {
    return array(InstrumentedFunction::bitmap, function -> function.raw().bitmapByteCount());
  }

  DeviceArray records() throws GpuException {
    return array(InstrumentedFunction::record, function -> recordSize());
  }

  Range firstRecord() throws GpuException {
    return resolve(image.functions().get(0).record(), recordSize());
  }

  Optional<Range> shardControl() throws GpuException {
    Optional<Location> control = image.shardControl();
    return control.isPresent()
        ? Optional.of(resolve(control.get(), Shards.CONTROL_SIZE))
        : Optional.empty();
  }

  private int recordSize() {
    return RawLayout.ofVersion(image.rawVersion()).orElseThrow().recordSize();
  }

  private long cells(InstrumentedFunction function) {
    return (long) function.raw().counterCount() * image.slots();
  }

  private DeviceArray array(
      Function<InstrumentedFunction, @Nullable Location> where,
      ToLongFunction<InstrumentedFunction> size)
      throws GpuException {
    List<Range> parts = new ArrayList<>();
    for (InstrumentedFunction function : image.functions()) {
      Location location = where.apply(function);
      long bytes = size.applyAsLong(function);
      if (location != null && bytes > 0) {
        Range part = resolve(location, bytes);
        // CUDA refuses a copy across two globals, even if they touch.
        boolean startsGlobal = location instanceof Location.Symbol symbol && symbol.offset() == 0;
        Range last = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        if (last != null && last.end() == part.address() && !startsGlobal) {
          parts.set(parts.size() - 1, new Range(last.address(), last.size() + bytes));
        } else {
          parts.add(part);
        }
      }
    }
    return new DeviceArray(parts);
  }

  private Range lookUp(String global) throws GpuException {
    Range found = globals.get(global);
    if (found == null) {
      found = memory.lookUp(global);
      globals.put(global, found);
    }
    return found;
  }

  private Range resolve(Location location, long size) throws GpuException {
    if (location instanceof Location.Virtual virtual) {
      return new Range(virtual.address() + bias, size);
    }
    Location.Symbol symbol = (Location.Symbol) location;
    Range found = lookUp(symbol.name());
    long end = symbol.offset() + size;
    if (found.size() < end) {
      throw ImageCheck.mismatch(symbol.name() + " has " + found.size() + " bytes, not " + end);
    }
    return new Range(found.address() + symbol.offset(), size);
  }
}
