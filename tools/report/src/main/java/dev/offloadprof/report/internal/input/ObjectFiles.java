package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.CoverageMappingReader;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.shared.FileTree;
import dev.offloadprof.report.internal.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the coverage mappings of code objects, each once however many copies there are. */
final class ObjectFiles {
  private static final List<String> EXTENSIONS =
      List.of(".hsaco", ".co", ".hipfb", ".ptx", ".cubin", ".fatbin", ".elf");

  /** Up to here, reading a file takes less time than the JDK needs to map its first one. */
  private static final int MAX_COPIED_BYTES = 16 << 20;

  private record Decoded(CoverageSections sections, List<FunctionMapping> functions) {}

  private final Map<Path, List<MappedObject>> byFile = new HashMap<>();
  private final List<Decoded> decoded = new ArrayList<>();

  /** The files at any depth whose names say that they are code objects. */
  static List<Path> findIn(Path folder) throws IOException {
    return findIn(folder, EXTENSIONS);
  }

  static List<Path> findIn(Path folder, List<String> extensions) throws IOException {
    return FileTree.filesIn(folder).stream()
        .filter(file -> extensions.stream().anyMatch(file.toString()::endsWith))
        .toList();
  }

  /** Those of the file's code objects that have a mapping; for a host file, its kernels too. */
  List<MappedObject> read(Path file) throws IOException {
    List<MappedObject> objects = byFile.get(file);
    if (objects != null) {
      return objects;
    }
    if (Files.isDirectory(file)) {
      throw new Refusal(file + ": is a folder, not a code object");
    }
    objects = new ArrayList<>();
    try {
      Image image = isSmall(file) ? Images.parse(Files.readAllBytes(file)) : Images.read(file);
      objects.addAll(mappedIn(file, image));
      if (image.platform() == Platform.HOST) {
        for (Image embedded : Images.embeddedIn(file)) {
          objects.addAll(mappedIn(file, embedded));
        }
      }
    } catch (CodeObjectException | ProfileFormatException e) {
      String cause = String.valueOf(e.getMessage());
      throw new IOException(cause.startsWith(file + ":") ? cause : file + ": " + cause, e);
    }
    byFile.put(file, objects);
    return objects;
  }

  /** The same for a code object that is in memory, and would be in this file. */
  List<MappedObject> parse(Path file, byte[] contents) throws IOException {
    return mappedIn(file, Images.parse(contents));
  }

  private static boolean isSmall(Path file) throws IOException {
    return Files.isRegularFile(file) && Files.size(file) <= MAX_COPIED_BYTES;
  }

  private List<MappedObject> mappedIn(Path file, Image image) throws IOException {
    List<MappedObject> objects = new ArrayList<>();
    for (CodeObject code : image.codeObjects()) {
      Optional<CoverageSections> sections = code.coverage();
      if (sections.isPresent()) {
        int id = decode(sections.get());
        objects.add(new MappedObject(file, code, id, decoded.get(id).functions, List.of()));
      } else {
        List<CounterMap> maps = code.counterMaps();
        if (!maps.isEmpty()) {
          objects.add(new MappedObject(file, code, -1, List.of(), maps));
        }
      }
    }
    return objects;
  }

  /** Returns the index of the mapping in {@link #decoded}. */
  private int decode(CoverageSections sections) throws ProfileFormatException {
    for (int id = 0; id < decoded.size(); id++) {
      Decoded known = decoded.get(id);
      if (Arrays.equals(known.sections.covmap(), sections.covmap())
          && Arrays.equals(known.sections.covfun(), sections.covfun())) {
        return id;
      }
    }
    List<FunctionMapping> functions =
        CoverageMappingReader.read(
            sections.covmap(), sections.covfun(), ProfileNames.decode(sections.names()));
    CoverageMappingReader.requireDistinct(functions, sections.names());
    decoded.add(new Decoded(sections, functions));
    return decoded.size() - 1;
  }
}
