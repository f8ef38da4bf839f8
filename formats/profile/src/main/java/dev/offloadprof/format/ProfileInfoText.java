package dev.offloadprof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.ProfileLimits;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.LongStream;

/** The syntax of a side file: lines of a key, a space and a value. Unknown keys are passed over. */
final class ProfileInfoText {
  private static final String FIRST_LINE = "offloadprof-info 1";
  private static final int WAVES_PER_LINE = 32;
  private static final int HEAP_PER_LINE = 128;

  private ProfileInfoText() {}

  static String format(ProfileInfo info) {
    StringBuilder text = new StringBuilder(FIRST_LINE).append('\n');
    info.devices().forEach(device -> line(text, "device", device));
    line(text, "architecture", info.architecture());
    info.compilerMajor().ifPresent(major -> line(text, "compiler-major", major));
    info.indexedVersion().ifPresent(version -> line(text, "indexed-version", version));
    info.codeObject().ifPresent(name -> line(text, "code-object", name));
    info.samplingBits().ifPresent(bits -> line(text, "sampling-bits", bits));
    line(text, "in-flight", info.inFlight());
    line(text, "uniformity-measured", info.uniformityMeasured());
    if (info.wavesEstimated()) {
      line(text, "waves-estimated", true);
    }
    line(text, "wave-size", info.waveSize());
    line(text, "counters-crc32c", Long.toHexString(info.countersChecksum()));
    info.sources().forEach(source -> line(text, "source", source));
    // Last, so that a reader that does not need them can stop.
    long[] waves = info.waves();
    for (int start = 0; waves != null && start < waves.length; start += WAVES_PER_LINE) {
      text.append("waves");
      for (int i = start; i < Math.min(start + WAVES_PER_LINE, waves.length); i++) {
        text.append(' ').append(waves[i] < 0 ? Long.MAX_VALUE : waves[i]);
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static void line(StringBuilder text, String key, Object value) {
    text.append(key).append(' ');
    text.append(value.toString().replace('\n', ' ').replace('\r', ' ')).append('\n');
  }

  static ProfileInfo read(Path file, boolean withWaves) throws IOException {
    try (InputStream text = Files.newInputStream(file)) {
      return read(text, Files.size(file), withWaves);
    } catch (ProfileFormatException e) {
      throw e.in(file);
    }
  }

  static ProfileInfo read(InputStream text, long size, boolean withWaves) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(new ShortLines(text), UTF_8));
    try {
      ProfileLimits.check(size, ProfileLimits.MAX_SIDE_FILE_BYTES, "bytes");
      char[] start = new char[FIRST_LINE.length()];
      if (lines.read(start) < start.length
          || !FIRST_LINE.contentEquals(CharBuffer.wrap(start))
          || !"".equals(lines.readLine())) {
        throw new MalformedException("does not start with '" + FIRST_LINE + "'");
      }
      return parse(lines, withWaves);
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e);
    } catch (NumberFormatException e) {
      throw new ProfileFormatException("damaged: it holds a bad number", e);
    }
  }

  private static ProfileInfo parse(BufferedReader lines, boolean withWaves) throws IOException {
    List<String> devices = new ArrayList<>();
    List<String> sources = new ArrayList<>();
    Map<String, String> values = new HashMap<>();
    LongStream.Builder waves = LongStream.builder();
    HeapBudget heap = new HeapBudget();
    for (String line; (line = lines.readLine()) != null; ) {
      int space = line.indexOf(' ');
      String key = space < 0 ? line : line.substring(0, space);
      String value = space < 0 ? "" : line.substring(space + 1);
      if (!key.equals("waves")) {
        heap.spend(HEAP_PER_LINE + 2L * line.length(), 1, "its lines");
        if (key.equals("device")) {
          devices.add(value);
        } else if (key.equals("source")) {
          sources.add(value);
        } else {
          values.put(key, value);
        }
      } else if (withWaves) {
        readWaves(value, waves, heap);
      } else {
        break;
      }
    }
    String codeObject = values.get("code-object");
    if (codeObject != null && !isFileName(codeObject)) {
      throw new MalformedException("its code object is not the name of a file in its folder");
    }
    OptionalInt samplingBits = number(values, "sampling-bits");
    if (samplingBits.orElse(0) >= Integer.SIZE) {
      throw new MalformedException("damaged: too many sampling bits");
    }
    long[] waveCounts = waves.build().toArray();
    return new ProfileInfo(
        devices,
        values.getOrDefault("architecture", ""),
        number(values, "compiler-major"),
        indexedVersion(values),
        Optional.ofNullable(codeObject),
        samplingBits,
        Boolean.parseBoolean(values.get("in-flight")),
        Boolean.parseBoolean(values.get("uniformity-measured")),
        Boolean.parseBoolean(values.get("waves-estimated")),
        number(values, "wave-size").orElse(0),
        waveCounts.length == 0 ? null : waveCounts,
        Long.parseUnsignedLong(values.getOrDefault("counters-crc32c", "0"), 16),
        sources);
  }

  /** A compiler that reads a version beyond ours reads ours too. */
  private static OptionalInt indexedVersion(Map<String, String> values) {
    int version = number(values, "indexed-version").orElse(0);
    return version < IndexedVersions.OLDEST
        ? OptionalInt.empty()
        : OptionalInt.of(Math.min(version, IndexedVersions.WITH_UNIFORMITY));
  }

  private static void readWaves(String counts, LongStream.Builder into, HeapBudget heap)
      throws MalformedException {
    for (int start = 0, end; start <= counts.length(); start = end + 1) {
      int space = counts.indexOf(' ', start);
      end = space < 0 ? counts.length() : space;
      heap.spend(1, 3 * Long.BYTES, "the wave counts"); // The builder's share doubles as it grows.
      into.add(Long.parseUnsignedLong(counts, start, end, 10));
    }
  }

  private static boolean isFileName(String name) {
    try {
      return !List.of("", ".", "..").contains(name)
          && name.equals(String.valueOf(Path.of(name).getFileName()));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static OptionalInt number(Map<String, String> values, String key) {
    String value = values.get(key);
    return value == null
        ? OptionalInt.empty()
        : OptionalInt.of(Math.max(0, Integer.parseInt(value)));
  }
}
