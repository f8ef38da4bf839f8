package dev.offloadprof.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.NamesSection;
import java.util.Collection;
import java.util.Map;

/** The names of functions, which a profile keeps in a section of their own. */
public final class ProfileNames {
  private ProfileNames() {}

  /** The key under which records and coverage mappings refer to a name. */
  public static long nameRef(String name) {
    return nameRef(name.getBytes(UTF_8));
  }

  public static long nameRef(byte[] name) {
    return NamesSection.nameRef(name, 0, name.length);
  }

  /** The names by their name refs, in the order of the section. */
  public static Map<Long, String> decode(byte[] section) throws ProfileFormatException {
    try {
      return NamesSection.decode(section, UTF_8, new HeapBudget());
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e);
    }
  }

  /** An uncompressed section with these names. */
  public static byte[] encode(Collection<String> names) {
    return NamesSection.encode(names, UTF_8);
  }
}
