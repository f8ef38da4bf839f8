package dev.offloadprof.internal.settings;

import dev.offloadprof.internal.gpu.GpuLibrary;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The options in force: those given, else system properties, else LLVM's variables. */
public final class Settings {
  private static final String PROPERTY_PREFIX = "offloadprof.";

  private final Map<String, String> values;

  private Settings(Map<String, String> values) {
    this.values = values;
  }

  /** Resolves checked options against this process's properties and environment. */
  public static Settings of(Map<String, String> options) {
    return of(options, System.getProperties(), System.getenv());
  }

  /** Throws {@link IllegalArgumentException} for a bad property. */
  public static Settings of(
      Map<String, String> options, Properties properties, Map<String, String> environment) {
    Map<String, String> values = new HashMap<>();
    // The host's own profile runtime shares this variable, so a flaw in it must not stop the start.
    String file = environment.getOrDefault("LLVM_PROFILE_FILE", "");
    if (!file.isEmpty()) {
      values.put(Setting.FILE.key(), file);
    }
    if (environment.containsKey("LLVM_PROFILE_VERBOSE")) {
      values.put(Setting.VERBOSE.key(), "true");
    }
    for (String name : properties.stringPropertyNames()) {
      if (name.startsWith(PROPERTY_PREFIX)) {
        Setting setting = Setting.named(name.substring(PROPERTY_PREFIX.length()));
        String value = properties.getProperty(name, "");
        setting.check(value);
        values.put(setting.key(), value);
      }
    }
    values.putAll(options);
    return new Settings(values);
  }

  public String text(Setting setting) {
    return values.getOrDefault(setting.key(), setting.fallback());
  }

  public boolean is(Setting setting, String choice) {
    return text(setting).equals(choice);
  }

  public boolean isOn(Setting setting) {
    return is(setting, "true");
  }

  public Optional<Path> path(Setting setting) {
    return text(setting).isEmpty() ? Optional.empty() : Optional.of(Path.of(text(setting)));
  }

  public Optional<Pattern> regex(Setting setting) {
    return text(setting).isEmpty() ? Optional.empty() : Optional.of(Pattern.compile(text(setting)));
  }

  public Duration duration(Setting setting) {
    return Duration.ofMillis(Quantities.millis(text(setting)));
  }

  public long bytes(Setting setting) {
    return Quantities.bytes(text(setting));
  }

  /** The libraries of HIP and CUDA that are loaded, named by an option or installed. */
  public Map<GpuLibrary, Path> findLibraries() {
    Map<GpuLibrary, Path> found = new TreeMap<>();
    for (GpuLibrary library : List.of(GpuLibrary.HIP, GpuLibrary.CUDA)) {
      Optional<Path> path =
          library.find(
              path(library == GpuLibrary.HIP ? Setting.HIP_LIBRARY : Setting.CUDA_LIBRARY));
      if (path.isPresent()) {
        found.put(library, path.get());
      }
    }
    return found;
  }

  /** Whether any of these options has another value than the one in force. */
  public boolean differFrom(Map<String, String> options) {
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (!is(Setting.named(option.getKey()), option.getValue())) {
        return true;
      }
    }
    return false;
  }
}
