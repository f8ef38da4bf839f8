package dev.offloadprof.internal.collect;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.gpu.Device;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.DeviceModule;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.internal.settings.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Sets up a module that does not exist, on no device. The application waits while its own is set
 * up, and in a new JVM most of that time would go to loading and linking our classes.
 */
public final class Rehearsal implements DeviceModule, DeviceMemory {
  private static final String PTX =
      """
      .version 8.0
      .target sm_90
      .global .u64 __offloadprof_packed_records_0[9] = {0, 0, 0, 0, 0, 0, 0, 1, 0};
      .global .u64 __offloadprof_packed_counters_0[1];
      .const .u64 __offloadprof_shards[4];
      """;

  /** Enough for the JIT to compile the loops that hash and search an image. */
  private static final int PADDING = 1 << 19;

  private Rehearsal() {}

  public static void run(Settings settings, Log log) throws IOException, GpuException {
    CodeObject object =
        Images.parse((PTX + " ".repeat(PADDING)).getBytes(US_ASCII)).select("sm_90");
    ProfiledCode code = new CodeCatalog(SlotPolicy.FOLD).intern(object).orElseThrow();
    new LoadRegistry(settings, log).add(code, new Rehearsal(), null, load -> {});
  }

  @Override
  public Device device() {
    return new Device("", "", "");
  }

  @Override
  public DeviceMemory access() {
    return this;
  }

  @Override
  public Range lookUp(String symbol) {
    return new Range(0, PTX.length());
  }

  @Override
  public ByteBuffer read(List<Range> ranges) {
    return ByteBuffer.allocate((int) Range.totalSize(ranges));
  }

  @Override
  public long allocate(long size) {
    return 0;
  }

  @Override
  public void write(long address, byte[] bytes) {}

  @Override
  public void zero(Range range) {}

  @Override
  public void free(long address) {}

  @Override
  public void awaitIdle() {}

  @Override
  public void close() {}
}
