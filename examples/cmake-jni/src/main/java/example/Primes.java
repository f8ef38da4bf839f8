package example;

/** Factors numbers on the GPU. */
public final class Primes {
  static {
    System.loadLibrary("primes");
  }

  private Primes() {}

  /** The smallest prime factor of each number, which is 2 or more. */
  public static int[] smallestFactors(int... numbers) {
    int[] factors = numbers.clone();
    int error = factorInPlace(factors);
    if (error != 0) {
      throw new IllegalStateException("The GPU runtime failed with error " + error);
    }
    return factors;
  }

  private static native int factorInPlace(int[] numbers);
}
