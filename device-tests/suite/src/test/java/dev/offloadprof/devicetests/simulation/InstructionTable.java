package dev.offloadprof.devicetests.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.offloadprof.devicetests.harness.Driver;
import dev.offloadprof.devicetests.harness.Driver.Shape;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.examples.Gpu;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.CRC32;

/**
 * Runs the rows of instructions.txt on operands that are edge cases or random.
 *
 * <p>In a row, {@code <x,y>} stands for both. The operands are {@code a}, {@code b}, {@code c} and
 * the predicate {@code p}; the results are {@code d} and the predicates {@code q} and {@code r}. A
 * digit gives a register's bytes. Without it, {@code d} has the instruction's first type, and the
 * others its last. {@code m} and {@code s} point at copies of {@code a}, in global and shared
 * memory.
 */
@SuppressWarnings({
  "InlineFormatString",
  "EnumOrdinal"
}) // Long templates; inputs lie in that order.
final class InstructionTable {
  static final Path FILE = Kernels.source("instructions.txt");

  private static final int EDGES = 32;
  private static final int THREADS = 2 * EDGES * EDGES;
  private static final int WORDS = 3;
  private static final Pattern CHOICE = Pattern.compile("<([^>]*)>");
  private static final Pattern TYPE = Pattern.compile("\\.([sub]|[bt]?f|e.m.)(\\d*)(x2)?\\b");
  private static final Pattern OPERAND = Pattern.compile("(?<=[ {\\[|!])([abcdpqrms])([248]?)\\b");

  private static final Map<String, List<String>> TYPES = new HashMap<>();

  private static final String KERNEL =
      """
      .version 8.4
      .target sm_90
      .address_size 64
      .visible .entry row(.param .u64 in, .param .u64 out) {
      .shared .align 8 .b8 scratch[1024];
      .reg .b64 %%in, %%m, %%s, %%a8, %%b8, %%c8, %%d8;
      .reg .b32 %%i, %%t, %%a4, %%b4, %%c4, %%d4;
      .reg .b16 %%a2, %%b2, %%c2, %%d2, %%flags;
      .reg .pred %%p, %%q, %%r;
      mov.u32 %%i, %%ctaid.x; mov.u32 %%t, %%tid.x; mad.lo.u32 %%i, %%i, 128, %%t;
      mov.u64 %%s, scratch; mad.wide.u32 %%s, %%t, 8, %%s;
      ld.param.u64 %%in, [in]; mad.wide.u32 %%in, %%i, 24, %%in;
      ld.param.u64 %%m, [out]; mad.wide.u32 %%m, %%i, 24, %%m;
      %s
      }
      """;

  private static final String CASE =
      """
      ld.global.b64 %%a8, [%%in+%1$d]; cvt.u32.u64 %%a4, %%a8; cvt.u16.u64 %%a2, %%a8;
      ld.global.b64 %%b8, [%%in+%1$d+8]; cvt.u32.u64 %%b4, %%b8; cvt.u16.u64 %%b2, %%b8;
      ld.global.b64 %%c8, [%%in+%1$d+16]; cvt.u32.u64 %%c4, %%c8; cvt.u16.u64 %%c2, %%c8;
      setp.gt.s32 %%p, %%c4, %%a4; mov.pred %%q, 0; mov.pred %%r, 0;
      mov.b64 %%d8, 0; mov.b32 %%d4, 0; mov.b16 %%d2, 0;
      st.global.b64 [%%m], %%a8; st.shared.b64 [%%s], %%a8;
      %2$s;
      selp.b16 %%flags, 1, 0, %%q; @%%r or.b16 %%flags, %%flags, 2;
      st.global.b64 [%%m+8], %%d8; st.global.b32 [%%m+16], %%d4;
      st.global.v2.b16 [%%m+20], {%%d2, %%flags};
      add.u64 %%m, %%m, %3$d;
      """;

  /** The kinds of operand, by their exponent's and their fraction's bits. */
  private enum Inputs {
    INTEGER(0, 0),
    F16(5, 10),
    BF16(8, 7),
    F32(8, 23),
    F64(11, 52);

    final int exponent;
    final int fraction;

    Inputs(int exponent, int fraction) {
      this.exponent = exponent;
      this.fraction = fraction;
    }
  }

  record Row(String checksum, String pattern) {}

  private final Gpu gpu;
  private final Driver driver;
  private final long[] inputs;
  private final long inputAddress;

  InstructionTable(Gpu gpu) {
    this.gpu = gpu;
    this.driver = new Driver(gpu.api());
    this.inputs =
        Arrays.stream(Inputs.values()).flatMapToLong(InstructionTable::operands).toArray();
    this.inputAddress = driver.upload(MemorySegment.ofArray(inputs).toArray(JAVA_INT));
  }

  /** Prints the rows with this machine's checksums. A file that is named gets every result. */
  public static void main(String[] arguments) throws IOException {
    InstructionTable table = new InstructionTable(Gpu.cuda().orElseThrow());
    StringBuilder all = new StringBuilder();
    for (Row row : rows()) {
      long[] results = table.run(row);
      System.out.println(checksum(results) + " " + row.pattern());
      if (arguments.length > 0) {
        table.describe(row, results, all);
        Files.writeString(
            Path.of(arguments[0]), all, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        all.setLength(0);
      }
    }
  }

  static List<Row> rows() throws IOException {
    return Files.readAllLines(FILE).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .map(parts -> new Row(parts[0], parts[1]))
        .toList();
  }

  static String checksum(long[] results) {
    CRC32 crc = new CRC32();
    crc.update(MemorySegment.ofArray(results).toArray(JAVA_BYTE));
    return "%08x".formatted(crc.getValue());
  }

  long[] run(Row row) {
    List<String> cases = expand(row.pattern());
    long caseBytes = (long) THREADS * WORDS * Long.BYTES;
    String body =
        cases.stream()
            .map(
                text ->
                    CASE.formatted(
                        inputsOf(text).ordinal() * caseBytes, withRegisters(text), caseBytes))
            .collect(joining());
    long module = gpu.loadModule((KERNEL.formatted(body) + '\0').getBytes(UTF_8));
    long out = gpu.allocate(cases.size() * caseBytes);
    driver.launch(driver.function(module, "row"), Shape.of(THREADS / 128, 128), inputAddress, out);
    long[] results = driver.read(out, cases.size() * caseBytes).toArray(JAVA_LONG);
    gpu.free(out);
    gpu.unloadModule(module);
    for (int i = 0; i < results.length; i++) {
      // Which NaN a double gets is left open.
      boolean isDouble = types(cases.get(i / (THREADS * WORDS))).getFirst().equals(".f64");
      results[i] = isDouble && Double.isNaN(Double.longBitsToDouble(results[i])) ? -1 : results[i];
    }
    return results;
  }

  private void describe(Row row, long[] results, StringBuilder out) {
    List<String> cases = expand(row.pattern());
    for (int i = 0; i < results.length; i += WORDS) {
      String text = cases.get(i / (THREADS * WORDS));
      int first = inputsOf(text).ordinal() * THREADS * WORDS + i % (THREADS * WORDS);
      out.append(text);
      Arrays.stream(inputs, first, first + WORDS)
          .forEach(x -> out.append(' ').append(Long.toHexString(x)));
      out.append(" gives");
      Arrays.stream(results, i, i + WORDS)
          .forEach(x -> out.append(' ').append(Long.toHexString(x)));
      out.append('\n');
    }
  }

  private static List<String> expand(String pattern) {
    Matcher choice = CHOICE.matcher(pattern);
    if (!choice.find()) {
      return List.of(pattern);
    }
    return Arrays.stream(choice.group(1).split(",", -1))
        .flatMap(each -> expand(CHOICE.matcher(pattern).replaceFirst(each)).stream())
        .toList();
  }

  private static List<String> types(String text) {
    return TYPES.computeIfAbsent(
        text,
        unknown -> {
          List<String> types =
              TYPE.matcher(text.split(" ", -1)[0]).results().map(type -> type.group()).toList();
          return types.isEmpty() ? List.of(".b32") : types;
        });
  }

  private static Inputs inputsOf(String text) {
    String last = types(text).getLast();
    return Arrays.stream(Inputs.values())
        .filter(kind -> last.startsWith("." + kind.name().toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElse(Inputs.INTEGER);
  }

  private static String withRegisters(String text) {
    List<String> types = types(text);
    return OPERAND
        .matcher(text)
        .replaceAll(
            operand -> {
              String type = operand.group(1).equals("d") ? types.getFirst() : types.getLast();
              boolean needsSize = "abcd".contains(operand.group(1)) && operand.group(2).isEmpty();
              return "%" + operand.group() + (needsSize ? bytesOf(type) : "");
            });
  }

  private static int bytesOf(String type) {
    return type.contains("64") ? 8 : type.contains("32") || type.contains("16x2") ? 4 : 2;
  }

  /** Every pair of edge cases, then as many random numbers of similar sizes. */
  private static LongStream operands(Inputs kind) {
    Random random = new Random(1);
    long[] edges = kind == Inputs.INTEGER ? integerEdges() : floatEdges(kind);
    LongStream.Builder all = LongStream.builder();
    for (int i = 0; i < THREADS; i++) {
      for (int index : new int[] {i / EDGES, i % EDGES, random.nextInt(EDGES)}) {
        long value = i < THREADS / 2 ? edges[index] : random(kind, random);
        boolean isPair = kind == Inputs.F16 || kind == Inputs.BF16;
        all.add(isPair ? value | edges[random.nextInt(EDGES)] << 16 : value);
      }
    }
    return all.build();
  }

  private static long[] integerEdges() {
    return LongStream.concat(
            LongStream.of(0, 1, 2, 3, 7, 8, 16, 24, 31, 32, 33, 63, 64, 255, -1, -2, -33),
            IntStream.of(15, 16, 31, 32, 63)
                .boxed()
                .flatMapToLong(bit -> LongStream.of((1L << bit) - 1, 1L << bit, -1L << bit | 1)))
        .toArray();
  }

  /** Zero, subnormals, halves that are ties, the limits of integers, infinity and NaN. */
  private static long[] floatEdges(Inputs kind) {
    long unit = 1L << kind.fraction;
    long infinity = ((1L << kind.exponent) - 1) * unit;
    long one = (infinity / unit / 2) * unit;
    return LongStream.of(
            0,
            1,
            unit - 1,
            unit,
            one - unit,
            one - 1,
            one,
            one + 1,
            one + unit / 2,
            one + unit + unit / 4,
            one + 15 * unit,
            one + 31 * unit,
            one + 63 * unit,
            infinity - 1,
            infinity,
            infinity + unit / 2)
        .map(size -> size > infinity + unit / 2 ? one + size % unit + 3 * unit : size)
        .flatMap(size -> LongStream.of(size, size | (infinity + unit)))
        .toArray();
  }

  private static long random(Inputs kind, Random random) {
    if (kind == Inputs.INTEGER) {
      return random.nextLong() >> (random.nextBoolean() ? 0 : random.nextInt(64));
    }
    long bias = (1L << (kind.exponent - 1)) - 1;
    long exponent =
        random.nextInt(4) == 0 ? random.nextLong(2 * bias + 1) : bias + random.nextInt(-12, 12);
    long sign = random.nextInt(2);
    return (sign << kind.exponent | exponent) << kind.fraction
        | random.nextLong(1L << kind.fraction);
  }
}
