package dev.offloadprof.codeobject.internal.target;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A CUDA architecture such as {@code sm_90a}.
 *
 * @param capability ten times the major compute capability, plus the minor
 * @param suffix "a" for this very architecture, "f" for its family, else empty
 */
public record CudaTarget(int capability, String suffix, boolean isPtx) implements Target {
  private static final Pattern NAME = Pattern.compile("sm_(\\d{2,4})([af]?)");

  /** Above the fit of any PTX: the driver compiles only if no cubin runs. */
  private static final int CUBIN = 1 << 20;

  public static Optional<CudaTarget> parse(String name, boolean isPtx) {
    Matcher matcher = NAME.matcher(name);
    return matcher.matches()
        ? Optional.of(new CudaTarget(Integer.parseInt(matcher.group(1)), matcher.group(2), isPtx))
        : Optional.empty();
  }

  public String architecture() {
    return "sm_" + capability + suffix;
  }

  @Override
  public int fit(String deviceArchitecture) {
    Optional<CudaTarget> device = parse(deviceArchitecture, false);
    if (device.isEmpty() || !runsOn(device.get().capability)) {
      return NO_FIT;
    }
    int specificity = suffix.equals("a") ? 3 : suffix.equals("f") ? 2 : 1;
    return (isPtx ? 0 : CUBIN) + capability * 4 + specificity;
  }

  private boolean runsOn(int device) {
    if (suffix.equals("a")) {
      return device == capability;
    }
    boolean crossesMajorVersions = isPtx && suffix.isEmpty();
    return device >= capability && (crossesMajorVersions || device / 10 == capability / 10);
  }

  @Override
  public String toString() {
    return (isPtx ? "PTX for " : "a cubin for ") + architecture();
  }
}
