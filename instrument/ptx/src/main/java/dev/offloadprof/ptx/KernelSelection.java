package dev.offloadprof.ptx;

import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Chooses kernels by patterns that are searched for in their mangled names.
 *
 * @param include empty for all kernels
 */
public record KernelSelection(Optional<Pattern> include, Optional<Pattern> exclude) {
  public static final KernelSelection ALL = new KernelSelection(Optional.empty(), Optional.empty());

  public boolean selects(String name) {
    return include.map(pattern -> pattern.matcher(name).find()).orElse(true) && !excludes(name);
  }

  boolean excludes(String name) {
    return exclude.map(pattern -> pattern.matcher(name).find()).orElse(false);
  }
}
