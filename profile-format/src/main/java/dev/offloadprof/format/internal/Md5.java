package dev.offloadprof.format.internal;

/**
 * MD5 (RFC 1321), by which LLVM keys names. The JDK's would first load its security providers,
 * which takes longer than hashing the names of a large program, and a JDK in FIPS mode has none.
 */
public final class Md5 {
  private static final int BLOCK = 64;
  private static final int[] SHIFTS = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  private static final int[] SINES = new int[64];

  static {
    for (int i = 0; i < SINES.length; i++) {
      SINES[i] = (int) (long) (Math.abs(StrictMath.sin(i + 1)) * 0x1p32);
    }
  }

  private Md5() {}

  /** The first eight bytes of the digest of a range, as a little-endian number. */
  public static long firstWord(byte[] bytes, int from, int to) {
    int[] state = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    int position = from;
    for (; to - position >= BLOCK; position += BLOCK) {
      mix(state, words(bytes, position, BLOCK));
    }
    int rest = to - position;
    int[] last = words(bytes, position, rest);
    last[rest / 4] |= 0x80 << (8 * (rest % 4));
    if (rest >= BLOCK - Long.BYTES) {
      mix(state, last);
      last = new int[last.length];
    }
    long bits = 8L * (to - from);
    last[14] = (int) bits;
    last[15] = (int) (bits >>> 32);
    mix(state, last);
    return ((long) state[1] << 32) | Integer.toUnsignedLong(state[0]);
  }

  private static int[] words(byte[] bytes, int from, int length) {
    int[] words = new int[BLOCK / Integer.BYTES];
    for (int i = 0; i < length; i++) {
      words[i >> 2] |= (bytes[from + i] & 0xff) << (8 * (i & 3));
    }
    return words;
  }

  private static void mix(int[] state, int[] words) {
    int a = state[0];
    int b = state[1];
    int c = state[2];
    int d = state[3];
    for (int step = 0; step < SINES.length; step++) {
      int round = step >> 4;
      int mixed =
          switch (round) {
            case 0 -> ((b & c) | (~b & d)) + words[step];
            case 1 -> ((d & b) | (~d & c)) + words[(5 * step + 1) & 15];
            case 2 -> (b ^ c ^ d) + words[(3 * step + 5) & 15];
            default -> (c ^ (b | ~d)) + words[(7 * step) & 15];
          };
      int next = b + Integer.rotateLeft(a + mixed + SINES[step], SHIFTS[4 * round + (step & 3)]);
      a = d;
      d = c;
      c = b;
      b = next;
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
  }
}
