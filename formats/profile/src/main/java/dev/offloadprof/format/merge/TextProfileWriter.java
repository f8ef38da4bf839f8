package dev.offloadprof.format.merge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ValueSites;
import dev.offloadprof.format.internal.Output;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes LLVM's text format, line for line as llvm-profdata does. */
public final class TextProfileWriter {
  private static final List<String> KIND_NAMES =
      List.of("IPVK_IndirectCallTarget", "IPVK_MemOPSize", "IPVK_VTableTarget");

  private final MergedProfile profile;
  private final Output out;
  private int namelessTargets;

  private TextProfileWriter(MergedProfile profile, WritableByteChannel channel) {
    this.profile = profile;
    out = new Output(channel);
  }

  /** Writes the profile, leaves the channel open, and warns of what text has no place for. */
  public static void write(
      MergedProfile profile, WritableByteChannel channel, Consumer<String> warnings)
      throws IOException {
    if (ProfileFlags.has(profile.flags(), ProfileFlags.FUNCTION_ENTRY_ONLY)) {
      throw new ProfileFormatException(
          "the text format cannot carry function-entry coverage; write an indexed profile");
    }
    TextProfileWriter writer = new TextProfileWriter(profile, channel);
    writer.writeFlags();
    for (FunctionProfile function : profile.functions()) {
      writer.writeFunction(function);
    }
    writer.out.flush();
    if (profile.hasUniformity()) {
      warnings.accept("uniformity is left out, since only indexed version 14 has a place for it");
    }
    if (writer.namelessTargets > 0) {
      warnings.accept(
          "profiled targets whose names the inputs lack are written as external symbols ("
              + writer.namelessTargets
              + "); an indexed profile keeps them");
    }
  }

  private void writeFlags() throws IOException {
    long flags = profile.flags();
    if (ProfileFlags.has(flags, ProfileFlags.CONTEXT_SENSITIVE)) {
      field("CSIR level Instrumentation Flag", ":csir");
    } else if (ProfileFlags.has(flags, ProfileFlags.IR)) {
      field("IR level Instrumentation Flag", ":ir");
    }
    if (ProfileFlags.has(flags, ProfileFlags.ENTRY_FIRST)) {
      field("Always instrument the function entry block", ":entry_first");
    }
    if (ProfileFlags.has(flags, ProfileFlags.LOOP_ENTRIES)) {
      field("Always instrument the loop entry blocks", ":instrument_loop_entries");
    }
    if (ProfileFlags.has(flags, ProfileFlags.BYTE_COVERAGE)) {
      field("Instrument block coverage", ":single_byte_coverage");
    }
  }

  private void writeFunction(FunctionProfile function) throws IOException {
    line(checked(function.symbol));
    field("Func Hash:", Long.toUnsignedString(function.hash()));
    field("Num Counters:", function.counts().length);
    line("# Counter Values:");
    for (long count : function.counts()) {
      line(Long.toUnsignedString(count));
    }
    if (function.bitmap().length > 0) {
      field("Num Bitmap Bytes:", "$" + function.bitmap().length);
      line("# Bitmap Byte Values:");
      for (byte bits : function.bitmap()) {
        line("0x" + Integer.toHexString(Byte.toUnsignedInt(bits)));
      }
      line("");
    }
    if (function.values != null && function.values.kindCount() > 0) {
      writeValues(function.values);
    }
    line("");
  }

  private void writeValues(ValueProfile values) throws IOException {
    field("Num Value Kinds:", values.kindCount());
    for (int kind = 0; kind < ValueSites.KINDS; kind++) {
      List<ValueProfile.Site> sites = values.sites(kind);
      if (!sites.isEmpty()) {
        field("ValueKind = " + KIND_NAMES.get(kind) + ":", kind);
        field("NumValueSites:", sites.size());
      }
      for (ValueProfile.Site site : sites) {
        line(Integer.toString(site.size()));
        for (Map.Entry<Long, Long> entry : site.ranked()) {
          line(spell(kind, entry.getKey()) + ":" + Long.toUnsignedString(entry.getValue()));
        }
      }
    }
  }

  private String spell(int kind, long value) throws ProfileFormatException {
    if (kind == ValueProfile.MEMORY_SIZE) {
      return Long.toUnsignedString(value);
    }
    List<FunctionProfile> functions = profile.named(value);
    String name =
        functions.isEmpty()
            ? profile.symbols.vtableNames.getOrDefault(
                value, profile.symbols.callTargets.get(value))
            : functions.get(0).symbol;
    if (name == null && value != ValueProfile.EXTERNAL) {
      namelessTargets++;
    }
    return name == null ? TextProfileReader.EXTERNAL_SYMBOL : checked(name);
  }

  /** The format has no quoting, so some names would be read back as something else. */
  private static String checked(String name) throws ProfileFormatException {
    if (name.startsWith("#")
        || name.startsWith(":")
        || !name.equals(name.trim())
        || name.chars().anyMatch(c -> c == '\n' || c == '\r' || c == 0)
        || TextProfileReader.isDecimal(name.startsWith("$") ? name.substring(1).trim() : name)) {
      throw new ProfileFormatException(
          "the text format cannot carry the name "
              + TextLines.quote(name)
              + "; write an indexed profile");
    }
    return name;
  }

  private void field(String comment, Object value) throws IOException {
    line("# " + comment);
    line(value.toString());
  }

  private void line(String text) throws IOException {
    out.bytes(text.getBytes(ISO_8859_1));
    out.u8('\n');
  }
}
