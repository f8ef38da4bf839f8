package dev.offloadprof.cli;

import java.io.PrintWriter;

/** What {@code doctor} prints: a line for each thing that it looked at, under headings. */
final class Findings {
  private final PrintWriter out;
  private int faults;

  Findings(PrintWriter out) {
    this.out = out;
  }

  void heading(String text) {
    print("", text);
  }

  void good(String text) {
    print("  ok     ", text);
  }

  /** Worth knowing, and no obstacle to profiling. */
  void note(String text) {
    print("  note   ", text);
  }

  /** The text names the remedy. */
  void fault(String text) {
    faults++;
    print("  FAULT  ", text);
  }

  int faults() {
    return faults;
  }

  private void print(String mark, String text) {
    out.println(mark + Terminal.printable(text).replace("\n", "\n" + " ".repeat(mark.length())));
    out.flush();
  }
}
