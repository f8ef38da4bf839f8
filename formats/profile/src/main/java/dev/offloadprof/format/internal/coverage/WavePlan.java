package dev.offloadprof.format.internal.coverage;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.format.ProfileFormatException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where the waves of one function's regions are counted, and how much work each region is.
 *
 * <p>clang does not say which code a region became. So the plan has the counts of a made-up run,
 * which takes each branch a random number of times. A region and a piece of code that have the same
 * count even in such a run always run together.
 *
 * @param counts of clang's counters in the made-up run, modulo 2^32
 */
@SuppressWarnings("ArrayRecordComponent")
public record WavePlan(int[] counts, List<Span> spans) {
  /**
   * Code that always runs together.
   *
   * @param count in the made-up run
   * @param work an estimate of the operations in one execution
   * @param sources the counters whose waves add up to this code's. The function's probes, which are
   *     counters that we have added, are numbered on from clang's.
   */
  public record Span(int count, int work, int[] sources) {}

  /** The count of each region in the made-up run, of which the low 32 bits matter. */
  public static Expressions.Values evaluate(FunctionMapping mapping, int[] counts) {
    return mapping.expressions().evaluate(Arrays.stream(counts).asLongStream().toArray());
  }

  public String text() {
    StringBuilder text = new StringBuilder(list(counts));
    for (Span span : spans) {
      text.append(' ').append(list(span.count, span.work)).append(',').append(list(span.sources));
    }
    return text.toString();
  }

  private static String list(int... numbers) {
    return Arrays.stream(numbers).mapToObj(Integer::toHexString).collect(joining(","));
  }

  public static WavePlan parse(String text) throws ProfileFormatException {
    try {
      String[] words = text.split(" ", -1);
      List<Span> spans = new ArrayList<>();
      for (int word = 1; word < words.length; word++) {
        int[] span = numbers(words[word]);
        if (span.length < 3 || Arrays.stream(span).skip(1).anyMatch(number -> number < 0)) {
          throw WaveMap.damaged();
        }
        spans.add(new Span(span[0], span[1], Arrays.copyOfRange(span, 2, span.length)));
      }
      return new WavePlan(numbers(words[0]), spans);
    } catch (NumberFormatException e) {
      throw WaveMap.damaged();
    }
  }

  private static int[] numbers(String list) {
    String[] words = list.split(",", -1);
    int[] numbers = new int[words.length];
    for (int i = 0; i < words.length; i++) {
      numbers[i] = Integer.parseUnsignedInt(words[i], 16);
    }
    return numbers;
  }
}
