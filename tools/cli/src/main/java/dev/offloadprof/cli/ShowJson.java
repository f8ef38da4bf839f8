package dev.offloadprof.cli;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.merge.FunctionProfile;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.format.merge.WaveCounts;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The output of {@code show --json}: ASCII, with one function on a line. */
final class ShowJson {
  private static final int FORMAT_VERSION = 1;

  private final PrintWriter out;
  private final int top;

  ShowJson(PrintWriter out, int top) {
    this.out = out;
    this.top = top;
  }

  void print(List<ShowCommand.Shown> kinds) {
    out.print("{\"version\": " + FORMAT_VERSION + ", \"profiles\": [");
    for (int i = 0; i < kinds.size(); i++) {
      out.print(i == 0 ? "{\n" : ", {\n");
      print(kinds.get(i).profile(), kinds.get(i).functions());
      out.print("\n}");
    }
    out.print("]}\n");
  }

  private void print(MergedProfile profile, List<ShownFunction> functions) {
    Provenance provenance = profile.provenance();
    Stream.of(
            member("kind", quote(ProfileFlags.describe(profile.flags()))),
            member("files", strings(provenance.files())),
            member("devices", strings(provenance.devices())),
            member("architectures", strings(provenance.architectures())),
            member("samplingBits", provenance.samplingBits()),
            member("inFlight", provenance.inFlight()),
            member("uniformityMeasured", profile.hasUniformity()))
        .forEach(member -> out.print("  " + member + ",\n"));
    printList("functions", functions, ShowJson::function);
    out.print(",\n");
    printList(
        "hottest",
        ShownFunction.hottest(functions, top),
        f -> "{" + identity(f) + ", " + member("total", Long.toUnsignedString(f.total())) + "}");
    out.print(",\n");
    printList("mostDivergent", ShownFunction.mostDivergent(functions, top), ShowJson::divergence);
  }

  private void printList(
      String name, List<ShownFunction> functions, Function<ShownFunction, String> json) {
    out.print("  " + member(name, "["));
    for (int i = 0; i < functions.size(); i++) {
      out.print((i == 0 ? "\n    " : ",\n    ") + json.apply(functions.get(i)));
    }
    out.print(functions.isEmpty() ? "]" : "\n  ]");
  }

  private static String function(ShownFunction shown) {
    FunctionProfile function = shown.profile();
    WaveCounts waves = function.waveCounts().orElse(null);
    String marks =
        IntStream.range(0, function.counts().length)
            .mapToObj(shown::mark)
            .collect(Collectors.joining());
    return object(
        identity(shown),
        member("counts", numbers(function.counts())),
        member("uniformity", marks.isEmpty() ? "null" : quote(marks)),
        member("uniformCounts", numbers(waves == null ? null : waves.uniform())),
        member("waves", numbers(waves == null ? null : waves.waves())),
        member("bitmap", quote(HexFormat.of().formatHex(function.bitmap()))));
  }

  private static String divergence(ShownFunction function) {
    return object(
        identity(function),
        member("divergent", Long.toUnsignedString(function.divergent())),
        member("measured", Long.toUnsignedString(function.measured())));
  }

  /** The hash is a string, since many JSON readers round large numbers. */
  private static String identity(ShownFunction function) {
    return String.join(
        ", ",
        member("name", quote(function.name())),
        member("symbol", quote(function.profile().name())),
        member("hash", quote("0x" + HexFormat.of().toHexDigits(function.profile().hash()))));
  }

  private static String object(String... members) {
    return "{" + String.join(", ", members) + "}";
  }

  private static String member(String name, Object json) {
    return quote(name) + ": " + json;
  }

  private static String numbers(long @Nullable [] values) {
    return values == null ? "null" : array(Arrays.stream(values).mapToObj(Long::toUnsignedString));
  }

  private static String strings(List<?> values) {
    return array(values.stream().map(value -> quote(value.toString())));
  }

  private static String array(Stream<String> elements) {
    return elements.collect(Collectors.joining(", ", "[", "]"));
  }

  private static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return json.append('"').toString();
  }
}
