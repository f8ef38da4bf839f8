package dev.offloadprof.cli;

import dev.offloadprof.internal.engine.RuntimeCheck;
import java.io.PrintWriter;

/** What {@code doctor} prints: a line for each thing that it looked at, under headings. */
final class Findings implements RuntimeCheck.Listener {
  private final PrintWriter out;
  private int faults;

  Findings(PrintWriter out) {
    this.out = out;
  }

  void heading(String text) {
    print("", text);
  }

  @Override
  public void good(String text) {
    print("  ok     ", text);
  }

  /** Worth knowing, and no obstacle to profiling. */
  @Override
  public void note(String text) {
    print("  note   ", text);
  }

  /** The text names the remedy. */
  @Override
  public void fault(String text) {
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
