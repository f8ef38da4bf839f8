package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.ProfileLimits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads LLVM's text format. */
final class TextProfileReader {
  static final String FOREIGN = "not a raw, indexed or text instrumentation profile";
  static final String EXTERNAL_SYMBOL = "** External Symbol **";

  private final TextLines lines;
  private final HeapBudget heap = new HeapBudget();
  private final Symbols symbols = new Symbols();
  private final List<FunctionProfile> functions = new ArrayList<>();

  /** Whether enough has been read to be sure that this is a text profile at all. */
  private boolean recognised;

  private TextProfileReader(TextLines lines) {
    this.lines = lines;
  }

  static ProfilePart read(ByteBuffer bytes) throws MalformedException {
    TextProfileReader reader = null;
    try {
      reader = new TextProfileReader(new TextLines(bytes));
      return reader.readAll();
    } catch (MalformedException e) {
      if (reader != null && reader.recognised) {
        throw e;
      }
      throw new MalformedException(FOREIGN + " (" + e.getMessage() + ")", e);
    }
  }

  private ProfilePart readAll() throws MalformedException {
    long flags = 0;
    while (lines.peek().startsWith(":")) {
      flags = readFlag(flags);
      recognised = true;
    }
    ProfilePart.checkCarried(flags);
    while (lines.hasNext()) {
      ProfileLimits.checkFunctions(functions.size() + 1L);
      functions.add(readFunction());
    }
    return new ProfilePart(flags, functions, symbols);
  }

  private long readFlag(long flags) throws MalformedException {
    String line = lines.next("a flag");
    return switch (line.toLowerCase(Locale.ROOT)) {
      case ":fe" -> flags;
      case ":ir" -> flags | ProfileFlags.IR;
      case ":csir" -> flags | ProfileFlags.IR | ProfileFlags.CONTEXT_SENSITIVE;
      case ":entry_first" -> flags | ProfileFlags.ENTRY_FIRST;
      case ":not_entry_first" -> flags & ~ProfileFlags.ENTRY_FIRST;
      case ":instrument_loop_entries" -> flags | ProfileFlags.LOOP_ENTRIES;
      case ":single_byte_coverage" -> flags | ProfileFlags.BYTE_COVERAGE;
      case ":temporal_prof_traces" -> flags | ProfileFlags.TEMPORAL;
      default -> throw lines.error("the flag " + TextLines.quote(line) + " is unknown");
    };
  }

  private FunctionProfile readFunction() throws MalformedException {
    String name = lines.next("a function's name");
    long hash = number("a function's hash");
    int counterCount = size(lines.next("the number of counters"), "the number of counters");
    recognised = true;
    if (counterCount == 0) {
      throw lines.error("a function needs at least one counter");
    }
    heap.spend(HeapBudget.FUNCTION_BYTES + name.length(), 1, "the functions");
    heap.spend(counterCount, 2 * Long.BYTES, "the counters");
    long[] counts = new long[counterCount];
    for (int i = 0; i < counterCount; i++) {
      counts[i] = number("a count");
    }
    boolean hasBitmap = lines.peek().startsWith("$") && isDecimal(lines.peek().substring(1).trim());
    Counts sum = new Counts(counts, hasBitmap ? readBitmap() : new byte[0], false);
    FunctionProfile function = new FunctionProfile(name, nameRef(name), hash, sum);
    if (isDecimal(lines.peek())) {
      function.values = readValues();
    }
    return function;
  }

  private byte[] readBitmap() throws MalformedException {
    String what = "the number of bitmap bytes";
    int size = size(lines.next(what).substring(1).trim(), what);
    heap.spend(size, 2, "the bitmap");
    byte[] bitmap = new byte[size];
    for (int i = 0; i < bitmap.length; i++) {
      long bits = number("a bitmap byte");
      if (bits < 0 || bits > 0xff) {
        throw lines.error("a bitmap byte must be below 256");
      }
      bitmap[i] = (byte) bits;
    }
    return bitmap;
  }

  private ValueProfile readValues() throws MalformedException {
    long kinds = number("the number of value kinds");
    if (kinds < 1 || kinds > ValueSites.KINDS) {
      throw lines.error("more counts than the function declares, or a bad number of value kinds");
    }
    ValueProfile values = new ValueProfile();
    for (; kinds > 0; kinds--) {
      long kind = number("a value kind");
      int siteCount = size(lines.next("the number of value sites"), "the number of value sites");
      for (ValueProfile.Site site : values.declare(kind, siteCount, heap)) {
        for (long left = number("the number of values"); left != 0; left--) {
          readValue((int) kind, site);
        }
      }
    }
    return values;
  }

  private void readValue(int kind, ValueProfile.Site site) throws MalformedException {
    String line = lines.next("VALUE:COUNT");
    int colon = line.lastIndexOf(':');
    if (colon <= 0) {
      throw expected("VALUE:COUNT", line);
    }
    heap.spend(ValueProfile.HEAP_PER_VALUE + 2L * colon, 1, "the value data");
    String value = line.substring(0, colon);
    long count = parse(line.substring(colon + 1).trim(), "a value's count");
    if (kind == ValueProfile.MEMORY_SIZE) {
      site.add(parse(value.trim(), "a size"), count);
    } else if (value.equals(EXTERNAL_SYMBOL)) {
      site.add(ValueProfile.EXTERNAL, count);
    } else {
      long target = nameRef(value);
      (kind == ValueProfile.VTABLE ? symbols.vtableNames : symbols.callTargets).put(target, value);
      site.add(target, count);
    }
  }

  /** A number of lines that are to follow. */
  private int size(String text, String what) throws MalformedException {
    long size = parse(text, what);
    if (size < 0 || size > lines.remaining()) {
      throw lines.error("truncated: the file is too short for " + what + ", " + text);
    }
    return (int) size;
  }

  private long number(String what) throws MalformedException {
    return parse(lines.next(what), what);
  }

  private long parse(String text, String what) throws MalformedException {
    try {
      return text.startsWith("0x") || text.startsWith("0X")
          ? Long.parseUnsignedLong(text.substring(2), 16)
          : Long.parseUnsignedLong(text);
    } catch (NumberFormatException e) {
      throw expected(what + " (a whole number from 0 to 2^64 - 1)", text);
    }
  }

  private MalformedException expected(String what, String found) {
    return lines.error("expected " + what + ", found " + TextLines.quote(found));
  }

  static boolean isDecimal(String text) {
    return !text.isEmpty() && text.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  private static long nameRef(String name) {
    return ProfileNames.nameRef(name.getBytes(ISO_8859_1));
  }
}
