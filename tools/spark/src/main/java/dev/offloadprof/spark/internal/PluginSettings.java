package dev.offloadprof.spark.internal;

import dev.offloadprof.ProfilerOptions;
import java.time.Duration;
import java.util.List;
import org.apache.spark.SparkConf;
import scala.Tuple2;

/** The {@code spark.offloadprof.*} settings. */
record PluginSettings(
    String output, Duration interval, Duration stopTimeout, ProfilerOptions options) {

  private static final String PREFIX = "spark.offloadprof.";
  static final String OUTPUT = PREFIX + "output";
  private static final String INTERVAL = PREFIX + "interval";
  private static final String STOP_TIMEOUT = PREFIX + "stopTimeout";
  private static final String OPTION = PREFIX + "option.";

  /** Throws {@link IllegalArgumentException}, with the name of the setting that is wrong. */
  static PluginSettings of(SparkConf conf) {
    ProfilerOptions options = ProfilerOptions.defaults().with("output", "none");
    for (Tuple2<String, String> setting : conf.getAllWithPrefix(PREFIX)) {
      String name = PREFIX + setting._1();
      if (name.startsWith(OPTION)) {
        try {
          options = options.with(name.substring(OPTION.length()), setting._2());
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
        }
      } else if (!List.of(OUTPUT, INTERVAL, STOP_TIMEOUT).contains(name)) {
        throw new IllegalArgumentException(
            "Unknown setting %s. The settings are %s, %s, %s and %sNAME."
                .formatted(name, OUTPUT, INTERVAL, STOP_TIMEOUT, OPTION));
      }
    }
    String output = conf.get(OUTPUT, "");
    if (output.isBlank()) {
      throw new IllegalArgumentException(
          "Set " + OUTPUT + " to the folder for the profiles, such as hdfs:///profiles.");
    }
    return new PluginSettings(
        output, time(conf, INTERVAL, "30s"), time(conf, STOP_TIMEOUT, "10s"), options);
  }

  private static Duration time(SparkConf conf, String name, String fallback) {
    String text = conf.get(name, fallback).strip();
    long millis;
    try {
      // Spark takes a bare number as seconds in some settings and milliseconds in others.
      millis = text.matches("\\d+") ? 0 : conf.getTimeAsMs(name, fallback);
    } catch (RuntimeException notATime) {
      millis = 0;
    }
    if (millis <= 0) {
      throw new IllegalArgumentException(
          "Bad value '" + text + "' for " + name + ". Give a time such as 500ms, 30s or 5m.");
    }
    return Duration.ofMillis(millis);
  }
}
