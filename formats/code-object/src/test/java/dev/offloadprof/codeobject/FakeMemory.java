package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import java.io.IOException;
import java.util.Arrays;

/** Memory that holds some bytes and nothing else, and knows how far it was asked to read. */
final class FakeMemory implements ByteSource {
  static final long START = 0x7f00_0000_0ff0L;

  private final byte[] bytes;
  private long furthest;

  FakeMemory(byte[] bytes) {
    this.bytes = bytes;
  }

  @Override
  public int read(long address, byte[] into, int offset, int length) {
    long from = address - START;
    furthest = Math.max(furthest, address + length);
    if (from < 0 || from >= bytes.length) {
      return 0;
    }
    int count = (int) Math.min(length, bytes.length - from);
    System.arraycopy(bytes, (int) from, into, offset, count);
    return count;
  }

  /** The image is copied whole, no page after it is asked for, and a cut one is refused. */
  static void assertCopiedExactly(byte[] image) throws IOException {
    byte[] followed = Arrays.copyOf(image, image.length + 10_000);
    Arrays.fill(followed, image.length, followed.length, (byte) 0x55);
    FakeMemory memory = new FakeMemory(followed);

    assertThat(Images.read(memory, START)).isEqualTo(image);
    assertThat(memory.furthest).isLessThanOrEqualTo((START + image.length + 4095) & -4096);
    assertThat(Images.read(new FakeMemory(image), START)).isEqualTo(image);
    assertThatThrownBy(
            () -> Images.read(new FakeMemory(Arrays.copyOf(image, image.length - 1)), START))
        .isInstanceOf(CodeObjectException.class);
  }
}
