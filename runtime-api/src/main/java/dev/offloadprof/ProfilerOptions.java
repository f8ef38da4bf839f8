package dev.offloadprof;

import static java.util.Objects.requireNonNull;

import dev.offloadprof.internal.settings.Setting;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Options for {@link OffloadProfiler#register(ProfilerOptions)}. Immutable.
 *
 * <p>Each option is also an agent argument {@code name=value} and a system property {@code
 * offloadprof.name}. A method that is given an unknown name or a bad value throws {@link
 * IllegalArgumentException}, with the valid ones in its message.
 */
public final class ProfilerOptions {
  private static final ProfilerOptions DEFAULTS = new ProfilerOptions(Map.of());

  private final Map<String, String> values;

  private ProfilerOptions(Map<String, String> values) {
    this.values = values;
  }

  /** No option set: system properties, the environment and the defaults decide. */
  public static ProfilerOptions defaults() {
    return DEFAULTS;
  }

  /**
   * Reads the agent's form, {@code name=value,name=value}. In a value, write a comma as {@code \,}
   * and a backslash as {@code \\}.
   */
  public static ProfilerOptions parse(String text) {
    ProfilerOptions options = DEFAULTS;
    StringBuilder pair = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (text.startsWith("\\,", i) || text.startsWith("\\\\", i)) {
        pair.append(text.charAt(++i));
      } else if (text.charAt(i) == ',') {
        options = options.withPair(pair.toString());
        pair.setLength(0);
      } else {
        pair.append(text.charAt(i));
      }
    }
    return options.withPair(pair.toString());
  }

  private ProfilerOptions withPair(String pair) {
    if (pair.isBlank()) {
      return this;
    }
    int equals = pair.indexOf('=');
    return equals < 0
        ? with(pair.strip(), "")
        : with(pair.substring(0, equals).strip(), pair.substring(equals + 1).strip());
  }

  /** Sets any option by its name. */
  public ProfilerOptions with(String name, String value) {
    return with(Setting.named(requireNonNull(name, "name")), value);
  }

  /** Sets {@code file}: the profile's name, with the patterns of {@code LLVM_PROFILE_FILE}. */
  public ProfilerOptions withFile(String pattern) {
    return with(Setting.FILE, pattern);
  }

  /** Sets {@code interval}: the time between periodic dumps, or zero for none. */
  public ProfilerOptions withInterval(Duration interval) {
    return with(Setting.INTERVAL, interval.toMillis() + "ms");
  }

  /** Sets {@code timeout}: how long a GPU that hangs may hold up a call, or the JVM's exit. */
  public ProfilerOptions withTimeout(Duration timeout) {
    return with(Setting.TIMEOUT, timeout.toMillis() + "ms");
  }

  /** Sets {@code discover}: whether to find instrumented code that is not registered by hand. */
  public ProfilerOptions withDiscovery(boolean discover) {
    return with(Setting.DISCOVER, String.valueOf(discover));
  }

  /** Sets {@code shard-memory}: the most device memory to take for each module, or 0 for none. */
  public ProfilerOptions withShardMemory(long bytes) {
    return with(Setting.SHARD_MEMORY, String.valueOf(bytes));
  }

  private ProfilerOptions with(Setting setting, String value) {
    setting.check(requireNonNull(value, "value"));
    Map<String, String> changed = new TreeMap<>(values);
    changed.put(setting.key(), value);
    return new ProfilerOptions(Collections.unmodifiableMap(changed));
  }

  Map<String, String> values() {
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ProfilerOptions options && values.equals(options.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  /** The form that {@link #parse} reads. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    for (Map.Entry<String, String> option : values.entrySet()) {
      text.add(option.getKey() + "=" + option.getValue().replace("\\", "\\\\").replace(",", "\\,"));
    }
    return text.toString();
  }
}
