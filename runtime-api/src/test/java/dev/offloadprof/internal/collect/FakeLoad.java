package dev.offloadprof.internal.collect;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.offloadprof.codeobject.Anchor;
import dev.offloadprof.codeobject.Location;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.GpuLibrary;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.internal.gpu.Range;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One load of a code object, whose device memory is a map that the test counts in. */
final class FakeLoad implements DeviceModule, DeviceMemory, LoadHooks.Found {
  private final Map<Long, Long> words = new ConcurrentHashMap<>();
  private final ProfiledCode code;
  private final long bias;
  volatile boolean fails;
  private boolean isKept;

  FakeLoad(ProfiledCode code, int number) {
    this.code = code;
    this.bias = (long) number << 32;
  }

  /** Adds to a cell of the first function. */
  void count(int cell, long executions) {
    Location.Virtual first =
        (Location.Virtual) code.instrumentation().functions().get(0).counters();
    words.merge(bias + first.address() + (long) cell * Long.BYTES, executions, Long::sum);
  }

  @Override
  public Range lookUp(String symbol) {
    Anchor anchor =
        code.instrumentation().anchors().stream()
            .filter(a -> a.symbol().equals(symbol))
            .findFirst()
            .orElseThrow();
    return new Range(bias + anchor.address(), anchor.size());
  }

  @Override
  public ByteBuffer read(List<Range> ranges) throws GpuException {
    if (fails) {
      throw new GpuException("the device is out of order");
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) Range.totalSize(ranges)).order(LITTLE_ENDIAN);
    for (Range range : ranges) {
      for (long at = range.address(); at < range.end(); at += Long.BYTES) {
        bytes.putLong(words.getOrDefault(at, 0L));
      }
    }
    return bytes.flip();
  }

  @Override
  public Device device() {
    return new Device("id " + bias, "GPU " + (bias >> 32), "gfx1100");
  }

  @Override
  public DeviceMemory access() {
    return this;
  }

  @Override
  public DeviceModule open() {
    return this;
  }

  @Override
  public long id() {
    return bias;
  }

  @Override
  public long handle() {
    return 0;
  }

  @Override
  public GpuLibrary library() {
    return GpuLibrary.HIP;
  }

  @Override
  public void write(long address, byte[] bytes) {
    throw new AssertionError("Collecting must not race with kernels by writing");
  }

  @Override
  public long allocate(long size) {
    throw new AssertionError("This code has no shards");
  }

  @Override
  public void zero(Range range) {}

  @Override
  public void free(long address) {}

  @Override
  public void keep(List<Range> ranges, long allocation) {
    isKept = true;
  }

  boolean isKept() {
    return isKept;
  }

  @Override
  public void ignore() {}

  @Override
  public void awaitIdle() {}

  @Override
  public void close() {}
}
