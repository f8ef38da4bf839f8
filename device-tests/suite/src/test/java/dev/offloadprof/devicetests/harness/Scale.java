package dev.offloadprof.devicetests.harness;

/** How hard the stress tests push. {@code ./dev test --long} runs them in full. */
public final class Scale {
  private Scale() {}

  public static boolean isLong() {
    return Boolean.getBoolean("test.long");
  }

  public static int of(int usually, int whenLong) {
    return isLong() ? whenLong : usually;
  }
}
