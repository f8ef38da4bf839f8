package dev.offloadprof.codeobject.internal.compress;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdOutputStream;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest {
  /** Between them, these bring out each kind of block, literals and table. */
  private static List<byte[]> inputs() throws IOException {
    Random random = new Random(1);
    List<byte[]> inputs = new ArrayList<>();
    try (InputStream program =
        Files.newInputStream(Path.of(System.getProperty("java.home"), "lib", "libjava.so"))) {
      inputs.add(program.readAllBytes());
    }
    inputs.add(new byte[300_000]);
    for (int size : new int[] {0, 1, 20, 200, 900, 5000, 70_000, 400_000}) {
      for (int alphabet : new int[] {2, 5, 40, 256}) {
        for (int matchPercent : new int[] {0, 3, 60}) {
          inputs.add(generate(random, size, alphabet, matchPercent));
        }
      }
    }
    return inputs;
  }

  private static byte[] generate(Random random, int size, int alphabet, int matchPercent) {
    byte[] bytes = new byte[size];
    int distance = 1;
    int at = 0;
    while (at < size) {
      if (at > 0 && random.nextInt(100) < matchPercent) {
        distance = random.nextBoolean() ? distance : 1 + random.nextInt(at);
        for (int end = Math.min(size, at + 3 + random.nextInt(1 << random.nextInt(8)));
            at < end;
            at++) {
          bytes[at] = bytes[at - distance];
        }
      } else {
        bytes[at++] = (byte) random.nextInt(alphabet);
      }
    }
    return bytes;
  }

  @ParameterizedTest
  @ValueSource(ints = {-5, 1, 3, 9, 16})
  void undoesTheReferenceZstd(int level) throws IOException {
    try (ZstdCompressCtx compressor =
        new ZstdCompressCtx().setLevel(level).setChecksum(level == 9)) {
      for (byte[] input : inputs()) {
        byte[] frame = compressor.compress(input);

        assertDecompresses(Compression.ZSTD, frame, input);
        assertThat(
                Compression.ZSTD.endOfStream(
                    Bytes.of(Arrays.copyOf(frame, frame.length + 9)), 0, input.length))
            .isEqualTo(frame.length);
      }
    }
  }

  @Test
  void readsSeveralFramesOfSmallBlocks() throws IOException {
    byte[] input = inputs().getFirst();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (int frame = 0; frame < 2; frame++) {
      int end = input.length * (frame + 1) / 2;
      try (ZstdOutputStream compressor = new ZstdOutputStream(stream)) {
        for (int at = input.length * frame / 2; at < end; at += 700) {
          compressor.write(input, at, Math.min(700, end - at));
          compressor.flush();
        }
      }
    }

    assertDecompresses(Compression.ZSTD, stream.toByteArray(), input);
  }

  @Test
  void undoesTheReferenceLz4() throws IOException {
    for (byte[] input : inputs()) {
      assertDecompresses(
          Compression.LZ4, LZ4Factory.safeInstance().fastCompressor().compress(input), input);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {999, 1001, 1_000_000_000})
  void refusesAnotherSizeThanPromised(int size) {
    Bytes frame = Bytes.of(Zstd.compress(new byte[1000]));

    assertThatThrownBy(() -> Compression.ZSTD.decompress(frame, size))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining("zstd stream is damaged");
  }

  private static void assertDecompresses(Compression method, byte[] stream, byte[] expected)
      throws IOException {
    assertThat(
            Arrays.mismatch(
                method.decompress(Bytes.of(stream), expected.length).toArray(), expected))
        .isEqualTo(-1);
  }
}
