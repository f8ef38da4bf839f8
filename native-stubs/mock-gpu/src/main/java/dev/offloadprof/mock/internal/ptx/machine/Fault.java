package dev.offloadprof.mock.internal.ptx.machine;

/** Ends a launch. The message goes on from "kernel NAME", as in "trapped". */
public final class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The driver's errors. */
  public enum Kind {
    ILLEGAL_ADDRESS(700),
    ASSERTION(710),
    MISALIGNED_ADDRESS(716),
    LAUNCH_FAILURE(719),
    NOT_SUPPORTED(801);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    public int code() {
      return code;
    }
  }

  private final Kind kind;

  public Fault(Kind kind, String message) {
    super(message, null, false, false);
    this.kind = kind;
  }

  public static Fault unsupported(String what) {
    return new Fault(Kind.NOT_SUPPORTED, "needs " + what + ", which the mock cannot run");
  }

  public Kind kind() {
    return kind;
  }

  Fault at(String place) {
    return new Fault(kind, getMessage() + ", at " + place);
  }
}
