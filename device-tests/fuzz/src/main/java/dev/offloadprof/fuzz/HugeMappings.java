package dev.offloadprof.fuzz;

import static dev.offloadprof.fuzz.Binary.MIB;
import static dev.offloadprof.fuzz.HugeInput.HEAP;
import static dev.offloadprof.fuzz.HugeInput.WITHIN_LIMITS;

import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.format.ProfileNames;
import java.nio.file.Files;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Coverage mappings at the limits. */
final class HugeMappings {
  private static final byte[] NOTHING = {};
  private static final List<String> NAMES = IntStream.range(0, 8).mapToObj(i -> "f" + i).toList();
  private static final byte[] FILES = new Binary().leb128(2, 7, 0).text("\2/d\3k.c").toArray();
  private static final int MAX_DEPTH = 100_000;
  private static final int MAX_REGIONS = 1 << 20;

  private HugeMappings() {}

  static List<HugeInput> all() {
    return List.of(
        new HugeInput(
            "mapping, 129 MiB",
            "limit of 134217728",
            _ -> Parsers.coverage(new CoverageSections(NOTHING, new byte[129 * MIB], NOTHING)),
            Binary::new),
        functions("mapping, depth 2^20", "limit of " + MAX_DEPTH, () -> nested(1 << 20)),
        functions("mapping, depth 99,999", WITHIN_LIMITS, () -> nested(MAX_DEPTH - 1)),
        functions(
            "mapping, 2^20 + 1 regions",
            "limit of " + MAX_REGIONS,
            () -> regions(1, MAX_REGIONS + 1)),
        functions("mapping, 8 x 2^20 regions", HEAP, () -> regions(NAMES.size(), MAX_REGIONS)),
        files(
            "mapping, file names to 1 GiB",
            "limit of 33554432",
            () -> unit(new Binary().leb128(1, 1 << 30, 1, 0))),
        files(
            "mapping, 2 million tables of files",
            "limit of 33554432",
            () -> new Binary().repeat(2_000_000, unit(new Binary().leb128(0, 0, 0, 0)))),
        files("mapping, file name of 30 MiB", "limit of 65536", () -> deepPaths(1, 30 * MIB)),
        files("mapping, 500 file names of 60 KB", WITHIN_LIMITS, () -> deepPaths(500, 60_000)));
  }

  private static HugeInput functions(String name, String refusal, Supplier<Binary> covfun) {
    byte[] covmap = unit(new Binary().add(FILES)).toArray();
    return new HugeInput(
        name,
        refusal,
        file ->
            Parsers.coverage(
                new CoverageSections(covmap, Files.readAllBytes(file), ProfileNames.encode(NAMES))),
        covfun);
  }

  private static HugeInput files(String name, String refusal, Supplier<Binary> covmap) {
    return new HugeInput(
        name,
        refusal,
        file -> Parsers.coverage(new CoverageSections(Files.readAllBytes(file), NOTHING, NOTHING)),
        covmap);
  }

  private static Binary unit(Binary files) {
    return new Binary().u32(0, files.size(), 0, 6).add(files).align();
  }

  private static Binary function(String name, Binary mapping) {
    return new Binary()
        .u64(ProfileNames.nameRef(name))
        .u32(mapping.size())
        .u64(1, ProfileNames.nameRef(FILES))
        .add(mapping)
        .align();
  }

  /** Each expression is the next one plus counter 0. */
  private static Binary nested(int depth) {
    Binary mapping = new Binary().leb128(1, 1, depth);
    for (long next = 1; next <= depth; next++) {
      mapping.leb128(next == depth ? 1 : next << 2 | 3, 1);
    }
    return function(NAMES.getFirst(), mapping.leb128(1, 3, 1, 1, 0, 2));
  }

  private static Binary regions(int functions, int each) {
    Binary mapping =
        new Binary().leb128(1, 1, 0, each).repeat(each, new Binary().leb128(1, 1, 1, 0, 2));
    Binary covfun = new Binary();
    NAMES.subList(0, functions).forEach(name -> covfun.add(function(name, mapping)));
    return covfun;
  }

  private static Binary deepPaths(int count, int length) {
    Binary folder = Binary.of("\2/d");
    Binary path = new Binary().leb128(length).text("a/".repeat(length / 2));
    Binary stream = folder.deflatedWith(count, path);
    long size = folder.size() + (long) count * path.size();
    return unit(new Binary().leb128(count + 1L, size, stream.size()).add(stream));
  }
}
