package dev.offloadprof.format.internal.coverage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged and oversized mappings. The report module compares sound ones with llvm-cov. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
class CoverageMappingReaderTest {
  private static final byte[] FILES = {2, 7, 0, 2, '/', 'd', 3, 'k', '.', 'c'};

  @Test
  void readsRegionsAndExpressions() throws IOException {
    // One file; the expression #0 - #1; the body, and a branch whose false side is the expression.
    FunctionMapping function = read(1, 1, 1, 1, 5, 2, 1, 3, 10, 2, 2, 32, 5, 2, 1, 7, 0, 9);
    assertThat(function.file()).isEqualTo("/d/k.c");
    assertThat(function.counterCount()).isEqualTo(2);
    Region branch = function.regions().getLast();
    assertThat(branch.start()).isEqualTo(Position.of(4, 7));
    assertThat(function.expressions().evaluate(new long[] {10, 3}).of(branch.falseCounter()))
        .isEqualTo(7);
  }

  @Test
  void refusesCyclesAndWhatIsBeyondALimit() {
    assertRefused("refers to itself", 1, 1, 1, 2, 1, 1, 2, 1, 1, 0, 2);
    assertRefused("expands to itself", 2, 1, 1, 0, 1, 1, 1, 1, 0, 2, 1, 12, 1, 1, 0, 2);
    assertRefused("used twice", 2, 1, 1, 0, 2, 12, 1, 1, 0, 2, 12, 1, 1, 0, 2, 0);
    assertRefused("limit of 10000000", 1, 1, 0, 1, 1, 1, 1, 4_000_000_000L, 2);
    assertRefused("counters", 1, 1, 0, 1, 1L << 30 | 1, 1, 1, 0, 2);
    assertRefused("ends too early", 1, 1, 4_000_000_000L);
    assertRefused("no body", 1, 1, 0, 0);
    assertRefused("file index", 1, 2, 0, 0);
  }

  @Test
  void expressionsNestDeeplyButNotWithoutLimit() throws IOException {
    FunctionMapping deep = read(chainOfSums(50_000));
    assertThat(deep.expressions().evaluate(new long[] {2}).of(deep.regions().getFirst().counter()))
        .isEqualTo(2L * 50_001);
    assertRefused("nests deeper", chainOfSums(Expressions.MAX_DEPTH + 1));
  }

  @Test
  void refusesOtherVersionsAndHugeFileTables() {
    assertThatThrownBy(() -> CoverageMappingReader.read(covmap(7, FILES), new byte[0], Map.of()))
        .hasMessageContaining("version 8");
    byte[] bomb = covmap(6, leb128(1, 1L << 30, 1, 0));
    assertThatThrownBy(() -> CoverageMappingReader.read(bomb, new byte[0], Map.of()))
        .hasMessageContaining("beyond the limit");
  }

  @Test
  void randomDamageIsRefusedOrRead(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("k.c"),
        """
        #define BOTH(a, b) ((a) && (b))
        int k(int a, int b) {
          for (int i = 0; i < a; i++) if (BOTH(i & 1, b) || i > 5) b++; else return 0;
          return b;
        }
        """);
    Command.of(Toolchain.llvm22("clang"), "-c", "k.c", "-fprofile-instr-generate")
        .with("-fcoverage-mapping", "-fcoverage-mcdc")
        .in(folder)
        .succeed();
    Command.of(Toolchain.llvm22("llvm-objcopy"), "k.o", "--dump-section=__llvm_covmap=map")
        .with("--dump-section=__llvm_covfun=fun")
        .in(folder)
        .succeed();
    Random random = new Random(1);
    int refused = 0;
    byte[][] sound = {
      Files.readAllBytes(folder.resolve("map")), Files.readAllBytes(folder.resolve("fun"))
    };
    for (int round = 0; round < 20_000; round++) {
      byte[][] sections = {sound[0].clone(), sound[1].clone()};
      int which = round % 10 == 0 ? 0 : 1;
      int at = random.nextInt(sections[which].length);
      sections[which][at] = (byte) random.nextInt(round % 2 == 0 ? 256 : 8);
      if (round % 50 == 1) {
        sections[which] = Arrays.copyOf(sections[which], at);
      }
      try {
        for (FunctionMapping function :
            CoverageMappingReader.read(
                sections[0], sections[1], Map.of(ProfileNames.nameRef("k"), "k"))) {
          evaluate(function);
        }
      } catch (ProfileFormatException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(2_000, 18_000);
  }

  private static void evaluate(FunctionMapping function) throws ProfileFormatException {
    Expressions.Values values = function.expressions().evaluate(new long[function.counterCount()]);
    List<Region.Condition> conditions = new ArrayList<>();
    for (Region region : function.regions()) {
      assertThat(values.of(region.counter())).isZero();
      if (region.mcdc() instanceof Region.Condition condition) {
        conditions.add(condition);
      }
    }
    for (Region region : function.regions()) {
      if (region.mcdc() instanceof Region.Decision decision) {
        TestVectors.independentConditions(
            TestVectors.executed(decision, conditions, new byte[] {-1}));
      }
    }
  }

  /** Each expression is the next one plus #0. */
  private static long[] chainOfSums(int length) {
    LongStream.Builder numbers = LongStream.builder().add(1).add(1).add(length);
    for (long next = 1; next <= length; next++) {
      numbers.add(next == length ? 1 : next << 2 | 3).add(1);
    }
    return numbers.add(1).add(3).add(1).add(1).add(0).add(2).build().toArray();
  }

  private static void assertRefused(String cause, long... mapping) {
    assertThatThrownBy(() -> read(mapping))
        .isInstanceOf(ProfileFormatException.class)
        .hasMessageContaining(cause);
  }

  private static FunctionMapping read(long... numbers) throws ProfileFormatException {
    byte[] mapping = leb128(numbers);
    long nameRef = ProfileNames.nameRef("k".getBytes(UTF_8));
    ByteBuffer covfun = littleEndian(28 + mapping.length);
    covfun
        .putLong(nameRef)
        .putInt(mapping.length)
        .putLong(1)
        .putLong(ProfileNames.nameRef(FILES))
        .put(mapping);
    return CoverageMappingReader.read(covmap(6, FILES), covfun.array(), Map.of(nameRef, "k"))
        .getFirst();
  }

  private static byte[] covmap(int versionFromZero, byte[] files) {
    return littleEndian(16 + files.length)
        .putInt(0)
        .putInt(files.length)
        .putInt(0)
        .putInt(versionFromZero)
        .put(files)
        .array();
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.wrap(new byte[size]).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static byte[] leb128(long... numbers) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (long number : numbers) {
      long rest = number;
      for (; rest >= 0x80; rest >>>= 7) {
        out.write((int) rest | 0x80);
      }
      out.write((int) rest);
    }
    return out.toByteArray();
  }
}
