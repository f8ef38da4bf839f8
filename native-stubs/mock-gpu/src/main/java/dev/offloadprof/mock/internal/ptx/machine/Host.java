package dev.offloadprof.mock.internal.ptx.machine;

/** What a running kernel asks of the application's process. */
public interface Host {
  /** Prints by one conversion of C's {@code printf}. A real number is given as its bits. */
  void print(String conversion, long value);

  /** The same, for {@code %s}. The text has a character for each byte. */
  void print(String conversion, String text);

  /** Writes a line to standard error. */
  void complain(String line);

  /** Returns 0 if there is no room. */
  long allocate(long bytes);

  void free(long address);
}
