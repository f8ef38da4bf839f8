package dev.offloadprof.format.internal.coverage;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.ProbeRecords;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@link WavePlan}s of one translation unit, as a coverage build holds them.
 *
 * <p>The unit's probes are the counters of one profile record, which has no coverage mapping. So
 * the records of its functions are just as clang makes them.
 *
 * @param id the hash of that record, and the end of its name
 */
public record WaveMap(long id, List<Entry> entries) {
  /** Starts the name of the record, and that of the global with the map. */
  public static final String PREFIX = ProbeRecords.PREFIX;

  private static final String HEADING = "offloadprof-waves ";
  private static final String VERSION = "1";

  /**
   * One function.
   *
   * @param firstProbe where its probes start among the unit's
   * @param launchProbe the unit's probe that counts a kernel's launches; -1 for other functions
   * @param plan as {@link WavePlan#text} gives it
   */
  public record Entry(long nameRef, long hash, int firstProbe, int launchProbe, String plan) {}

  /** Whether a profile record holds probes, and so stands for no function. */
  public static boolean isProbes(String recordName) {
    return recordName.startsWith(PREFIX);
  }

  public String name() {
    return ProbeRecords.nameOf(id);
  }

  public String text() {
    StringBuilder text = new StringBuilder(HEADING + VERSION + " " + Long.toHexString(id) + "\n");
    for (Entry entry : entries) {
      text.append(
          "%x %x %x %s %s\n"
              .formatted(
                  entry.nameRef,
                  entry.hash,
                  entry.firstProbe,
                  Integer.toString(entry.launchProbe, 16),
                  entry.plan));
    }
    return text.toString();
  }

  /** Reads maps that lie end to end. One of a later version is passed over: counts need none. */
  public static List<WaveMap> parse(List<String> lines) throws ProfileFormatException {
    List<WaveMap> maps = new ArrayList<>();
    List<Entry> entries = null;
    try {
      for (String line : lines) {
        String[] words = line.split(" ", 5);
        if (line.startsWith(HEADING + VERSION + " ")) {
          entries = new ArrayList<>();
          maps.add(new WaveMap(number(words[2]), entries));
        } else if (line.startsWith(HEADING)) {
          entries = null;
        } else if (entries != null && words.length < 5) {
          throw damaged();
        } else if (entries != null) {
          int firstProbe = Integer.parseInt(words[2], 16);
          int launchProbe = Integer.parseInt(words[3], 16);
          entries.add(
              new Entry(number(words[0]), number(words[1]), firstProbe, launchProbe, words[4]));
        }
      }
    } catch (NumberFormatException e) {
      throw damaged();
    }
    return maps;
  }

  private static long number(String word) {
    return Long.parseUnsignedLong(word, 16);
  }

  public static ProfileFormatException damaged() {
    return new ProfileFormatException("the code object's map of waves is damaged; build it again");
  }
}
