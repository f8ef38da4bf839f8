package dev.offloadprof.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.RawLayout;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small inputs that ask for far more than a limit allows are refused, also with a small heap. */
@SuppressWarnings({"ArrayRecordComponent", "ByteBufferBackingArray"})
class OverLimitTest {
  private static final int HEAP_MIB = 256;
  private static final int BOMB_BYTES = 300 << 20;

  private record Case(String name, FuzzTarget target, byte[] input) {}

  @Test
  void refusesEachUnderASmallHeap(@TempDir Path folder) throws IOException {
    List<Case> cases = cases();
    Command child =
        Command.of(
                Toolchain.java(),
                "-Xmx" + HEAP_MIB + "m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName())
            .in(folder);
    for (Case each : cases) {
      child.with(each.target, Files.write(folder.resolve(each.name), each.input).getFileName());
    }

    assertThat(child.succeed().out().lines())
        .hasSameSizeAs(cases)
        .allSatisfy(line -> assertThat(line).containsPattern("limit|heap|truncated|damaged|too "));
  }

  private static List<Case> cases() throws IOException {
    byte[] bomb = deflatedZeros();
    ByteBuffer elf =
        bytes(128)
            .put("\177ELF\2\1".getBytes(UTF_8))
            .putLong(40, 64)
            .putShort(58, (short) 64)
            .putLong(64 + 32, 1L << 40);
    ByteBuffer bundle = bytes(64).put("__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8)).putLong(1L << 40);
    ByteBuffer fatBinary =
        bytes(96)
            .putInt(0xba55ed50)
            .putInt(0x100001)
            .putLong(80)
            .putInt(2)
            .putInt(64)
            .putLong(16)
            .putInt(16)
            .putLong(56, 0x8000)
            .putLong(72, 1L << 40);
    ByteBuffer raw = bytes(256).putLong(RawLayout.MAGIC).putLong(10).putLong(0).putLong(1L << 40);
    ByteBuffer indexed =
        bytes(256)
            .putLong(0x8169666f72706cffL)
            .putLong(13)
            .putLong(0)
            .putLong(0)
            .putLong(200)
            .putLong(72, 1L << 40);
    String ptx = ".version 8.0\n.target sm_90\n.global .b8 __llvm_coverage_mapping[%d];";
    return List.of(
        new Case("sections", FuzzTarget.ELF, elf.array()),
        new Case("entries", FuzzTarget.BUNDLE, bundle.array()),
        new Case("claimed", FuzzTarget.BUNDLE, compressedBundle(1L << 40, bomb)),
        new Case("bomb", FuzzTarget.BUNDLE, compressedBundle(BOMB_BYTES, bomb)),
        new Case("decompressed", FuzzTarget.FAT_BINARY, fatBinary.array()),
        new Case("array", FuzzTarget.PTX, ptx.formatted(1L << 40).getBytes(UTF_8)),
        new Case("zeros", FuzzTarget.PTX, ptx.formatted(BOMB_BYTES).getBytes(UTF_8)),
        new Case("records", FuzzTarget.RAW_PROFILE, raw.array()),
        new Case("summary", FuzzTarget.INDEXED_PROFILE, indexed.array()),
        new Case("counters", FuzzTarget.TEXT_PROFILE, "f\n1\n2000000000\n1\n".getBytes(UTF_8)),
        new Case("names", FuzzTarget.RAW_PROFILE, rawProfileWithNames(bomb)));
  }

  private static byte[] compressedBundle(long size, byte[] stream) {
    return bytes(32 + stream.length)
        .put("CCOB\3\0\0\0".getBytes(UTF_8))
        .putLong(32L + stream.length)
        .putLong(size)
        .putLong(0)
        .put(stream)
        .array();
  }

  /** One function, and a names section that inflates to more than the heap. */
  private static byte[] rawProfileWithNames(byte[] stream) {
    ByteArrayOutputStream names = new ByteArrayOutputStream();
    for (int length : new int[] {BOMB_BYTES, stream.length}) {
      for (int rest = length; rest > 0; rest >>= 7) {
        names.write((rest & 0x7f) | (rest > 0x7f ? 0x80 : 0));
      }
    }
    names.writeBytes(stream);
    RawLayout layout = RawLayout.V10;
    ByteBuffer file =
        bytes(layout.headerSize() + layout.recordSize() + 8 + ((names.size() + 7) & -8));
    layout.putHeader(
        file,
        Map.of(
            RawLayout.Header.MAGIC, RawLayout.MAGIC,
            RawLayout.Header.VERSION, 10L,
            RawLayout.Header.FUNCTION_COUNT, 1L,
            RawLayout.Header.COUNTER_COUNT, 1L,
            RawLayout.Header.NAMES_SIZE, (long) names.size(),
            RawLayout.Header.LAST_VALUE_KIND, 2L));
    layout.put(file, layout.headerSize(), RawLayout.Field.COUNTER_COUNT, 1);
    return file.put(layout.headerSize() + layout.recordSize() + 8, names.toByteArray()).array();
  }

  private static byte[] deflatedZeros() throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (OutputStream deflater = new DeflaterOutputStream(stream)) {
      byte[] mebibyte = new byte[1 << 20];
      for (int written = 0; written < BOMB_BYTES; written += mebibyte.length) {
        deflater.write(mebibyte);
      }
    }
    return stream.toByteArray();
  }

  private static ByteBuffer bytes(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Takes pairs of a target and a file, and prints each refusal. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      for (int i = 0; i < arguments.length; i += 2) {
        byte[] input = Files.readAllBytes(Path.of(arguments[i + 1]));
        Optional<String> refusal =
            FuzzTarget.valueOf(arguments[i]).refusal(input, Path.of("input"));
        System.out.println(arguments[i + 1] + ": " + refusal.orElse("accepted"));
      }
    }
  }
}
