package dev.offloadprof.codeobject;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;

/** What llvm-readelf sees in a file. */
final class ReadElf {
  record Place(long address, long offset, long size) {
    long end() {
      return address + size;
    }
  }

  private static final Pattern SYMBOL =
      Pattern.compile("(?m)^ *\\d+: (\\p{XDigit}{16}) +(\\d+) .* (\\S+)$");
  private static final Pattern SECTION =
      Pattern.compile(
          "(?m)^ *\\[ *\\d+] (\\S+) +\\S+ +(\\p{XDigit}{16}) (\\p{XDigit}+) (\\p{XDigit}+) ");

  private final Path file;
  private final String listing;

  ReadElf(Path file) {
    this.file = file;
    listing =
        Command.of(Toolchain.llvm22("llvm-readelf"), "--sections", "--symbols", "--notes", file)
            .succeed()
            .out();
  }

  String listing() {
    return listing;
  }

  /** The first symbol whose name has this start and end. Its offset is not given. */
  Place symbol(String prefix, String suffix) {
    return SYMBOL
        .matcher(listing)
        .results()
        .filter(line -> line.group(3).startsWith(prefix) && line.group(3).endsWith(suffix))
        .map(line -> new Place(hex(line.group(1)), -1, Long.parseLong(line.group(2))))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + prefix + "*" + suffix + " in " + listing));
  }

  Location location(String prefix, String suffix) {
    return new Location.Virtual(symbol(prefix, suffix).address());
  }

  Place section(String name) {
    return SECTION
        .matcher(listing)
        .results()
        .filter(line -> line.group(1).equals(name))
        .map(line -> new Place(hex(line.group(2)), hex(line.group(3)), hex(line.group(4))))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No " + name + " in " + listing));
  }

  byte[] contents(String section) throws IOException {
    Place place = section(section);
    return Arrays.copyOfRange(
        Files.readAllBytes(file), (int) place.offset(), (int) (place.offset() + place.size()));
  }

  private static long hex(String digits) {
    return Long.parseLong(digits, 16);
  }
}
