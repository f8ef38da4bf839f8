package dev.offloadprof.codeobject.internal.target;

import java.util.List;
import java.util.Map;

/**
 * An AMDGPU target id such as {@code gfx90a:sramecc+:xnack-}.
 *
 * @param features those that are fixed, each with its sign; code runs either way on the others
 */
public record AmdgpuTarget(String processor, List<String> features) implements Target {
  private static final int GENERIC = 1;
  private static final int NATIVE = 2;

  /** The processors of each generic family. */
  private static final Map<String, String> FAMILIES =
      Map.of(
          "gfx9-generic",
          "gfx90[02469c]",
          "gfx9-4-generic",
          "gfx9(4[012]|50)",
          "gfx10-1-generic",
          "gfx101.",
          "gfx10-3-generic",
          "gfx103.",
          "gfx11-generic",
          "gfx11[05].",
          "gfx11-7-generic",
          "gfx117.",
          "gfx12-generic",
          "gfx120.",
          "gfx12-5-generic",
          "gfx125.",
          "gfx13-generic",
          "gfx131.");

  /** Takes a target id, with or without a bundle entry's kind and triple before it. */
  public static AmdgpuTarget parse(String id) {
    List<String> parts = List.of(id.substring(Math.max(0, id.indexOf("gfx"))).split(":", -1));
    String processor = parts.get(0);
    return new AmdgpuTarget(
        isProcessorName(processor) ? processor : "unknown", parts.subList(1, parts.size()));
  }

  private static boolean isProcessorName(String name) {
    for (int i = 0; i < name.length(); i++) {
      if ("abcdefghijklmnopqrstuvwxyz0123456789-".indexOf(name.charAt(i)) < 0) {
        return false;
      }
    }
    return name.startsWith("gfx") && name.length() <= 32;
  }

  /** The major version of the instruction set: 9 for gfx90a, 11 for gfx11-generic; 0 if unknown. */
  public int generation() {
    for (int generation = 6; generation < 20; generation++) {
      if (processor.startsWith("gfx" + generation)) {
        return generation;
      }
    }
    return 0;
  }

  @Override
  public int fit(String deviceArchitecture) {
    AmdgpuTarget device = parse(deviceArchitecture);
    if (device.generation() == 0 || !device.features.containsAll(features)) {
      return NO_FIT;
    }
    if (processor.equals(device.processor)) {
      return NATIVE;
    }
    String family = FAMILIES.get(processor);
    return family != null && device.processor.matches(family) ? GENERIC : NO_FIT;
  }

  @Override
  public String toString() {
    String id = features.isEmpty() ? processor : processor + ":" + String.join(":", features);
    return id.replaceAll("[^ -~]", "?");
  }
}
