package dev.offloadprof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.offloadprof.internal.settings.Setting;
import dev.offloadprof.internal.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfilerOptionsTest {

  @Test
  void theAgentsFormTakesSpacesEmptyPartsAndEscapes() {
    assertThat(ProfilerOptions.parse(" interval = 30s ,,file=a\\,b=c\\\\d.profraw,").values())
        .containsExactly(entry("file", "a,b=c\\d.profraw"), entry("interval", "30s"));
  }

  @Test
  void theTextFormReadsBack() {
    ProfilerOptions options =
        ProfilerOptions.defaults()
            .withFile("x\\,y\\\\,%p")
            .withInterval(Duration.ofMinutes(5))
            .withShardMemory(0)
            .withDiscovery(false);

    assertThat(ProfilerOptions.parse(options.toString())).isEqualTo(options);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "500ms, 500", "30s, 30000", "5m, 300000", "2H, 7200000"})
  void timesHaveUnits(String text, long millis) {
    Settings settings = resolve(ProfilerOptions.defaults().with("interval", text));

    assertThat(settings.duration(Setting.INTERVAL)).isEqualTo(Duration.ofMillis(millis));
  }

  @ParameterizedTest
  @CsvSource({
    "interval, 30",
    "interval, -1s",
    "interval, 1.5s",
    "interval, 99999999999999999999h",
    "timeout, 0",
    "shard-memory, 64x",
    "shard-memory, m",
    "raw-version, 7",
    "discover, yes",
    "file, %q",
    "file, %m-%m",
    "file, out/",
    "file, ''",
    "file, 100%",
    "hip-library, ''"
  })
  void aBadValueIsNamed(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ProfilerOptions.defaults().with(name, value))
        .withMessageContainingAll("'" + name + "'", "'" + value + "'", "Give ");
  }

  @Test
  void anOptionBeatsAPropertyWhichBeatsTheEnvironment() {
    Map<String, String> environment = Map.of("LLVM_PROFILE_FILE", "environment");
    Properties properties = new Properties();

    assertThat(Settings.of(Map.of(), properties, environment).text(Setting.FILE))
        .isEqualTo("environment");
    properties.put("offloadprof.file", "property");
    assertThat(Settings.of(Map.of(), properties, environment).text(Setting.FILE))
        .isEqualTo("property");
    assertThat(Settings.of(Map.of("file", "option"), properties, environment).text(Setting.FILE))
        .isEqualTo("option");
  }

  @Test
  void anUnknownPropertyIsNamedWithTheValidOnes() {
    Properties properties = new Properties();
    properties.put("offloadprof.fiel", "x");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Settings.of(Map.of(), properties, Map.of()))
        .withMessageContainingAll("'fiel'", "file, output");
  }

  @Test
  void shardsTakeAtMost64MibByDefault() {
    assertThat(resolve(ProfilerOptions.defaults()).bytes(Setting.SHARD_MEMORY)).isEqualTo(64 << 20);
  }

  private static Settings resolve(ProfilerOptions options) {
    return Settings.of(options.values(), new Properties(), Map.of());
  }
}
