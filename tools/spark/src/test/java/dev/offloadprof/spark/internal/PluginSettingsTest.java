package dev.offloadprof.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offloadprof.ProfilerOptions;
import java.time.Duration;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginSettingsTest {
  private final SparkConf conf = new SparkConf(false).set("spark.offloadprof.output", "profiles");

  @ParameterizedTest
  @CsvSource({
    "output, ''",
    "intervall, 5s",
    "interval, soon",
    "interval, 30",
    "interval, 0s",
    "stopTimeout, -1s",
    "option.shard-memory, lots",
    "option.shards, 1"
  })
  void aWrongSettingIsNamed(String name, String value) {
    conf.set("spark.offloadprof." + name, value);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> PluginSettings.of(conf))
        .withMessageContaining("spark.offloadprof." + name);
  }

  @Test
  void executorsWriteNoFilesAndTakeTheProfilersOptions() {
    conf.set("spark.offloadprof.option.shard-memory", "8m").set("spark.offloadprof.interval", "2m");

    PluginSettings settings = PluginSettings.of(conf);

    assertThat(settings.options()).isEqualTo(ProfilerOptions.parse("output=none,shard-memory=8m"));
    assertThat(settings.interval()).isEqualTo(Duration.ofMinutes(2));
  }
}
