package dev.offloadprof.cli;

import com.google.gson.FormattingStyle;
import com.google.gson.stream.JsonWriter;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.format.merge.WaveCounts;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The output of {@code show --json}: ASCII, with one function on a line. */
final class ShowJson {
  private static final int FORMAT_VERSION = 1;
  private static final FormattingStyle ON_ONE_LINE =
      FormattingStyle.COMPACT.withSpaceAfterSeparators(true);

  private interface Members {
    void write(ShownFunction function) throws IOException;
  }

  private final JsonWriter json;

  private ShowJson(JsonWriter json) {
    this.json = json;
  }

  static String of(List<ShowCommand.Shown> kinds, int top) throws IOException {
    StringWriter text = new StringWriter();
    JsonWriter json = new JsonWriter(text);
    json.setFormattingStyle(FormattingStyle.PRETTY);
    json.beginObject().name("version").value(FORMAT_VERSION).name("profiles").beginArray();
    for (ShowCommand.Shown kind : kinds) {
      new ShowJson(json).profile(kind.profile(), kind.functions(), top);
    }
    json.endArray().endObject();
    return inAscii(text.toString());
  }

  private void profile(MergedProfile profile, List<ShownFunction> functions, int top)
      throws IOException {
    Provenance provenance = profile.provenance();
    json.beginObject().name("kind").value(ProfileFlags.describe(profile.flags()));
    strings("files", provenance.files());
    strings("devices", provenance.devices());
    strings("architectures", provenance.architectures());
    counts("samplingBits", provenance.samplingBits().stream().mapToLong(bits -> bits).toArray());
    json.name("inFlight").value(provenance.inFlight());
    json.name("uniformityMeasured").value(profile.hasUniformity());
    json.name("wavesEstimated").value(provenance.wavesEstimated());
    functions("functions", functions, this::counters);
    functions(
        "hottest",
        ShownFunction.hottest(functions, top),
        function -> json.name("total").value(unsigned(function.total())));
    functions(
        "mostDivergent",
        ShownFunction.mostDivergent(functions, top),
        function -> {
          json.name("divergent").value(unsigned(function.divergent()));
          json.name("measured").value(unsigned(function.measured()));
        });
    json.endObject();
  }

  private void functions(String name, List<ShownFunction> functions, Members members)
      throws IOException {
    json.name(name).beginArray();
    for (ShownFunction function : functions) {
      json.beginObject().setFormattingStyle(ON_ONE_LINE);
      json.name("name").value(function.name()).name("symbol").value(function.profile().name());
      // A string, since many JSON readers round large numbers.
      json.name("hash").value("0x" + HexFormat.of().toHexDigits(function.profile().hash()));
      members.write(function);
      json.endObject().setFormattingStyle(FormattingStyle.PRETTY);
    }
    json.endArray();
  }

  private void counters(ShownFunction shown) throws IOException {
    FunctionProfile function = shown.profile();
    WaveCounts waves = function.waveCounts().orElse(null);
    String marks =
        IntStream.range(0, function.counts().length)
            .mapToObj(shown::mark)
            .collect(Collectors.joining());
    counts("counts", function.counts());
    json.name("uniformity").value(marks.isEmpty() ? null : marks);
    counts("uniformCounts", waves == null ? null : waves.uniform());
    counts("waves", waves == null ? null : waves.waves());
    json.name("bitmap").value(HexFormat.of().formatHex(function.bitmap()));
  }

  private void counts(String name, long @Nullable [] counts) throws IOException {
    if (counts == null) {
      json.name(name).nullValue();
      return;
    }
    json.name(name).beginArray();
    for (long count : counts) {
      json.value(unsigned(count));
    }
    json.endArray();
  }

  private void strings(String name, List<?> values) throws IOException {
    json.name(name).beginArray();
    for (Object value : values) {
      json.value(value.toString());
    }
    json.endArray();
  }

  private static BigInteger unsigned(long count) {
    return new BigInteger(Long.toUnsignedString(count));
  }

  /** Gson leaves other characters as they are, and the terminal's encoding may not have them. */
  private static String inAscii(String json) {
    StringBuilder ascii = new StringBuilder(json.length());
    json.chars().forEach(c -> ascii.append(c > '~' ? "\\u%04x".formatted(c) : (char) c));
    return ascii.toString();
  }
}
