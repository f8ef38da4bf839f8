package dev.offloadprof.report.frontend;

/**
 * Hears how far each stage of a report has come. It is called from any thread, by one at a time.
 */
@FunctionalInterface
public interface Progress {
  Progress NONE = (activity, done, total) -> {};

  /**
   * Says that a stage has come one step further.
   *
   * @param activity such as "Reading profiles"
   * @param done equal to {@code total} when the stage is over
   */
  void update(String activity, long done, long total);
}
