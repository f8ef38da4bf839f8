package dev.offloadprof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShowCommandTest {
  @TempDir Path folder;

  @Test
  void showsNamesMarksAndRankings() throws IOException {
    SampleProfiles.describe(SampleProfiles.raw(folder.resolve("a.profraw"), 11), 23, 3);

    assertThat(Offloadprof.run("show", folder).out())
        .isEqualTo(
            """
            IR profile of 2 functions from 1 file, counted on mock GPU, \
            sampled (1 workgroup in 8), read while kernels ran
            U: at least 90% of the count came from full waves. D: divergent.

            saxpy(int, float, float*)
              hash:   0x0000000000000007
              counts: 6400U 40D

            collatz
              hash:   0x0000000000000007
              counts: 640U 960D

            Hottest functions, by the sum of their counts:
              6440   80.1%  saxpy(int, float, float*)
              1600   19.9%  collatz

            Most divergent functions, by their counts in partial waves:
              640   40.0%  collatz
               40    0.6%  saxpy(int, float, float*)
            """);
  }

  @Test
  void showsEachKindAndNoMarkThatWasNotMeasured() throws IOException {
    Path raw = SampleProfiles.raw(folder.resolve("a.profraw"), 10);
    Path frontEnd = SampleProfiles.text(folder.resolve("b"), "col\033[2Jour 1 1 5 $1 0x81");

    assertThat(Offloadprof.run("show", "--function=col", raw, frontEnd).out())
        .contains("IR profile", "not measured", "counts: 640 960\n")
        .contains("front-end profile", "col?[2Jour", "bitmap: 81")
        .doesNotContain("saxpy", "divergent");
  }

  @Test
  void printsJson() throws IOException {
    Path raw = SampleProfiles.raw(folder.resolve("a.profraw"), 11);
    Path odd = SampleProfiles.text(folder.resolve("b"), "a\"b\\é\tc 1 1 18446744073709551000");

    JsonArray profiles =
        new GsonBuilder()
            .setStrictness(Strictness.STRICT)
            .create()
            .fromJson(
                Offloadprof.run("show", "--json", "--top=1", raw, odd).out(), JsonObject.class)
            .getAsJsonArray("profiles");

    assertThat(first(profiles, 0, "functions"))
        .isEqualTo(
            JsonParser.parseString(
                """
                {"name": "saxpy(int, float, float*)", "symbol": "_Z5saxpyifPf",
                 "hash": "0x0000000000000007", "counts": [6400, 40], "uniformity": "UD",
                 "uniformCounts": [6400, 0], "waves": null, "bitmap": ""}
                """));
    assertThat(first(profiles, 0, "mostDivergent").get("divergent").getAsLong()).isEqualTo(640);
    assertThat(first(profiles, 1, "hottest").get("name").getAsString()).isEqualTo("a\"b\\é\tc");
    assertThat(first(profiles, 1, "hottest").get("total").getAsString())
        .isEqualTo("18446744073709551000");
  }

  @Test
  void jsonIsAsciiWithOneFunctionOnALine() throws IOException {
    Path profile = SampleProfiles.text(folder.resolve("a"), "é\u009b 1 2 5 6");

    assertThat(Offloadprof.run("show", "--json", profile).out().lines().map(String::strip))
        .contains(
            """
            {"name": "\\u00e9\\u009b", "symbol": "\\u00e9\\u009b", \
            "hash": "0x0000000000000001", "total": 11}\
            """);
  }

  private static JsonObject first(JsonArray profiles, int profile, String list) {
    return profiles.get(profile).getAsJsonObject().getAsJsonArray(list).get(0).getAsJsonObject();
  }
}
