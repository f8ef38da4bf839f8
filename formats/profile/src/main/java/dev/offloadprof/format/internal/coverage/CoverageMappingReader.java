package dev.offloadprof.format.internal.coverage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.HeapBudget;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.NamesSection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the coverage mapping: version 6 of clang 17, and version 7, which adds MC/DC. */
public final class CoverageMappingReader {
  private static final int OLDEST_VERSION = 6;
  private static final int NEWEST_VERSION = 7;

  /** Of all the functions of one object. That is millions of lines of source. */
  private static final int MAX_BYTES = 128 << 20;

  private CoverageMappingReader() {}

  /**
   * Returns each function once, in the order of the object.
   *
   * @param covmap the section {@code __llvm_covmap}, which names the source files
   * @param covfun the section {@code __llvm_covfun}, which holds the functions
   * @param names the function names by name ref, see {@link ProfileNames#decode}
   */
  public static List<FunctionMapping> read(byte[] covmap, byte[] covfun, Map<Long, String> names)
      throws ProfileFormatException {
    try {
      if (covfun.length > MAX_BYTES) {
        throw new MalformedException("it is beyond the limit of " + MAX_BYTES + " bytes");
      }
      return functions(new Cursor(covfun), fileTables(new Cursor(covmap)), names);
    } catch (MalformedException e) {
      throw new ProfileFormatException("cannot read the coverage mapping: " + e.getMessage(), e);
    }
  }

  /**
   * Refuses a mapping from which the linker has dropped a static function, because another source
   * of the same file name has a namesake. On a GPU the two then share their counters too.
   */
  public static void requireDistinct(List<FunctionMapping> functions, byte[] namesSection)
      throws ProfileFormatException {
    Set<Long> repeated = null;
    for (FunctionMapping function : functions) {
      if (function.isPlaceholder() || function.symbol().equals(function.name())) {
        continue;
      } else if (repeated == null) {
        repeated = new HashSet<>();
        try {
          NamesSection.decode(namesSection, UTF_8, new HeapBudget(), repeated);
        } catch (MalformedException e) {
          throw new ProfileFormatException(String.valueOf(e.getMessage()), e);
        }
      }
      if (repeated.contains(function.nameRef())) {
        throw new ProfileFormatException(
            "two of its sources have one file name and the static function "
                + function.name()
                + ", whose counts cannot be told apart. Rebuild with \"offloadprof compile\", or rename a file.");
      }
    }
  }

  /** The source files that {@code __llvm_covmap} names, and the folders of their compilations. */
  public static Set<String> paths(byte[] covmap) throws MalformedException {
    Set<String> paths = new HashSet<>();
    fileTables(new Cursor(covmap)).values().forEach(paths::addAll);
    return paths;
  }

  private static Map<Long, List<String>> fileTables(Cursor in) throws MalformedException {
    Map<Long, List<String>> tables = new HashMap<>();
    FileTable decoder = new FileTable();
    for (; in.remaining() > 0; in.align()) {
      in.littleEndian(Integer.BYTES); // Once the number of functions, now always 0.
      long size = in.littleEndian(Integer.BYTES);
      in.littleEndian(Integer.BYTES); // Once their size.
      long version = in.littleEndian(Integer.BYTES) + 1;
      if (version < OLDEST_VERSION || version > NEWEST_VERSION) {
        throw new MalformedException(
            "it has version %d, and only %d and %d are known; compile with clang 17 to 24"
                .formatted(version, OLDEST_VERSION, NEWEST_VERSION));
      }
      byte[] table = in.bytes(size);
      tables.put(ProfileNames.nameRef(table), decoder.decode(table));
    }
    return tables;
  }

  private static List<FunctionMapping> functions(
      Cursor in, Map<Long, List<String>> fileTables, Map<Long, String> names)
      throws MalformedException {
    Map<Long, FunctionMapping> functions = new LinkedHashMap<>();
    HeapBudget heap = new HeapBudget();
    for (; in.remaining() > 0; in.align()) {
      Long nameRef = in.littleEndian(Long.BYTES);
      long size = in.littleEndian(Integer.BYTES);
      long hash = in.littleEndian(Long.BYTES);
      List<String> files = fileTables.get(in.littleEndian(Long.BYTES));
      Cursor mapping = in.slice(size);

      // Each translation unit that sees an inline function has a record of it, used or not.
      FunctionMapping known = functions.get(nameRef);
      if (known != null && !known.isPlaceholder()) {
        continue;
      }
      String name = names.get(nameRef);
      if (name == null || files == null) {
        throw new MalformedException(
            name == null ? "a function has no name" : "the files of " + name + " are missing");
      }
      FunctionMapping function = FunctionDecoder.decode(name, nameRef, hash, mapping, files, heap);
      if (known == null || !function.isPlaceholder()) {
        functions.put(nameRef, function);
      }
    }
    return DecisionEncoding.settle(List.copyOf(functions.values()));
  }
}
