package dev.offloadprof.internal.gpu;

/** A failure of a GPU runtime or of what it returned. The message is for the user. */
public final class GpuException extends Exception {
  private static final long serialVersionUID = 1;

  /** What follows from the failure. */
  public enum Kind {
    /** It may work next time. */
    FAILED,
    /** The module is no longer loaded. */
    GONE,
    /** Nothing will work with this runtime. */
    UNUSABLE
  }

  private final Kind kind;

  public GpuException(String message) {
    this(Kind.FAILED, message);
  }

  public GpuException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public static GpuException missingBackEnd() {
    return new GpuException(
        Kind.UNUSABLE,
        "the GPU back ends are missing. Add the dependency dev.offloadprof:offloadprof");
  }

  public Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
