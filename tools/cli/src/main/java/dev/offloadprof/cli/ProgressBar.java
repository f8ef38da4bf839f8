package dev.offloadprof.cli;

import dev.offloadprof.report.frontend.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One line that redraws itself, and is erased when the work is done. */
final class ProgressBar implements Progress, AutoCloseable {
  private static final long FIRST_DRAW_NANOS = Duration.ofMillis(400).toNanos();
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
  private static final int WIDTH = 30;
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter terminal;
  private final LongSupplier nanoTime;
  private long nextDraw;
  private boolean visible;

  ProgressBar(PrintWriter terminal, LongSupplier nanoTime) {
    this.terminal = terminal;
    this.nanoTime = nanoTime;
    nextDraw = nanoTime.getAsLong() + FIRST_DRAW_NANOS;
  }

  @Override
  public synchronized void update(String stage, long done, long total) {
    long now = nanoTime.getAsLong();
    if (done >= total) {
      close();
    } else if (now - nextDraw >= 0) {
      int filled = (int) (WIDTH * done / total);
      String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
      terminal.print(ERASE_LINE + stage + " [" + bar + "] " + done + "/" + total);
      terminal.flush();
      visible = true;
      nextDraw = now + REDRAW_NANOS;
    }
  }

  @Override
  public synchronized void close() {
    if (visible) {
      terminal.print(ERASE_LINE);
      terminal.flush();
      visible = false;
    }
  }
}
