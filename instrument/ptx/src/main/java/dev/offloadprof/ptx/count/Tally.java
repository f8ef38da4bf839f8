package dev.offloadprof.ptx.count;

/**
 * A register in which each thread counts by itself. It has 64 bits unless 32 are known to be
 * enough, which saves an instruction at each step.
 *
 * @param most a bound on what it holds
 */
record Tally(int number, double most) {
  /** The counts of 32 lanes that are each below this add up within 32 bits. */
  static final int SMALL_COUNT = 1 << 27;

  boolean isAlwaysSmall() {
    return most < SMALL_COUNT;
  }

  String declare() {
    return ".reg .b" + bits() + " " + name() + ";\n" + zero();
  }

  String increment() {
    return "add.u" + bits() + " " + name() + ", " + name() + ", 1;\n";
  }

  String zero() {
    return "mov.u" + bits() + " " + name() + ", 0;\n";
  }

  String copyTo(String register, int itsBits) {
    return "cvt.u" + itsBits + ".u" + bits() + " " + register + ", " + name() + ";\n";
  }

  String copyFrom32Bits(String register) {
    return "cvt.u" + bits() + ".u32 " + name() + ", " + register + ";\n";
  }

  private int bits() {
    return most < 0x1p32 ? Integer.SIZE : Long.SIZE;
  }

  private String name() {
    return "%opf_count" + number;
  }
}
