package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.Anchor;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.RawLayout;
import dev.offloadprof.internal.gpu.DeviceMemory;
import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.Range;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Checks that a module is the image that came with it, before anything is written to it; and, if no
 * hook watches it, before each use that it is still loaded.
 */
final class ImageCheck {
  private final ProfiledCode code;
  private final Range global;
  private final DeviceArray firstRecord;

  private ImageCheck(ProfiledCode code, Range global, Range firstRecord) {
    this.code = code;
    this.global = global;
    this.firstRecord = new DeviceArray(List.of(firstRecord));
  }

  static ImageCheck verify(ProfiledCode code, Addresses addresses, DeviceMemory memory)
      throws GpuException {
    List<Anchor> anchors = code.instrumentation().anchors();
    for (Anchor anchor : anchors) {
      verifyTable(anchor, addresses.bias(), memory);
    }
    byte[] records = addresses.records().readBytes(memory);
    for (int i = 0; i < code.functions().size(); i++) {
      if (!isRecordOf(code, i, records)) {
        throw mismatch("the record of " + code.details().names().get(i) + " differs");
      }
    }
    Range firstRecord = addresses.firstRecord();
    Range global =
        anchors.isEmpty()
            ? firstRecord
            : new Range(anchors.get(0).address() + addresses.bias(), anchors.get(0).size());
    return new ImageCheck(code, global, firstRecord);
  }

  private static void verifyTable(Anchor table, long bias, DeviceMemory memory)
      throws GpuException {
    long[] expected = table.pointers();
    Range range = new Range(table.address() + bias, (long) expected.length * Long.BYTES);
    long[] actual = new DeviceArray(List.of(range)).readWords(memory);
    for (int i = 0; i < expected.length; i++) {
      if (expected[i] != 0 && actual[i] != expected[i] + bias) {
        throw mismatch("word " + i + " of " + table.symbol() + " points elsewhere");
      }
    }
  }

  void requireStillLoaded(DeviceMemory memory) throws GpuException {
    memory.requireLoaded(global);
    if (!isRecordOf(code, 0, firstRecord.readBytes(memory))) {
      throw new GpuException(GpuException.Kind.GONE, "other data is in its place");
    }
  }

  private static boolean isRecordOf(ProfiledCode code, int index, byte[] records) {
    RawLayout layout = RawLayout.ofVersion(code.instrumentation().rawVersion()).orElseThrow();
    ByteBuffer bytes = ByteBuffer.wrap(records).order(ByteOrder.LITTLE_ENDIAN);
    RawFunction function = code.functions().get(index);
    int start = index * layout.recordSize();
    return layout.get(bytes, start, RawLayout.Field.NAME_REF) == function.nameRef()
        && layout.get(bytes, start, RawLayout.Field.HASH) == function.hash();
  }

  static GpuException mismatch(String detail) {
    return new GpuException(
        "the module does not match the image ("
            + detail
            + "). Pass the image that it was loaded from; if you did, a kernel has written out of"
            + " bounds");
  }
}
