package dev.offloadprof.internal.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.format.AtomicFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What an application gave to hiprtc, and the same as files and flags for clang. */
final class HiprtcProgram {
  private static final String BUILTIN_HEADER = "hiprtc_runtime.h";

  /** The architecture comes from the code that hiprtc made; the others mean nothing to clang. */
  private static final Pattern NOT_FOR_CLANG =
      Pattern.compile("--(offload-arch|gpu-architecture)=.*|-hip-pch|-{1,2}save-temps.*|");

  /** By name; the program's own source is the first. */
  private final Map<String, byte[]> files = new LinkedHashMap<>();

  private final List<String> expressions = new ArrayList<>();
  private List<String> options = List.of();
  private byte[] builtinHeader = {};

  /** {@code namesAndTexts} has the source's name and text, and then each header's. */
  HiprtcProgram(List<byte[]> namesAndTexts) {
    for (int i = 0; i < namesAndTexts.size(); i += 2) {
      String name = new String(namesAndTexts.get(i), UTF_8);
      files.putIfAbsent(name.isEmpty() ? "default_program" : name, namesAndTexts.get(i + 1));
    }
  }

  void addExpression(String expression) {
    expressions.add(expression);
  }

  void setCompiled(byte[] header, List<String> givenOptions) {
    builtinHeader = header;
    options =
        givenOptions.stream().filter(option -> !NOT_FOR_CLANG.matcher(option).matches()).toList();
  }

  String name() {
    return files.keySet().iterator().next();
  }

  /** The same for the same program in every process, so that their profiles add up. */
  long fingerprint() {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes((files.keySet() + " " + expressions).getBytes(UTF_8));
    files.values().forEach(all::writeBytes);
    return CodeObject.fingerprint(all.toByteArray());
  }

  /** Saves the sources, for clang and for the report, and returns the file to compile. */
  Path saveIn(Path folder) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      save(place(folder, file.getKey()), file.getValue());
    }
    // A template is compiled only if something uses it.
    StringBuilder unit =
        new StringBuilder("#include \"" + folder.relativize(place(folder, name())) + "\"\n");
    for (int i = 0; i < expressions.size(); i++) {
      unit.append(
          "__attribute__((device, used)) const void *__offloadprof_named_%d = (const void *)&%s;\n"
              .formatted(i, expressions.get(i).replaceFirst("^\\s*&", "")));
    }
    return save(folder.resolve(".unit.hip"), unit.toString().getBytes(UTF_8));
  }

  /** The names are the application's, and must not choose the folder. */
  private static Path place(Path folder, String name) throws IOException {
    Path file = folder.resolve(name.replaceFirst("^/+", "")).normalize();
    if (!file.startsWith(folder) || file.equals(folder) || name.matches("(?s).*[\"\\n].*")) {
      throw new IOException("its source '" + name + "' cannot be saved under that name");
    }
    return file;
  }

  private static Path save(Path file, byte[] text) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    AtomicFile.write(file, channel -> Channels.newOutputStream(channel).write(text));
    return file;
  }

  /**
   * The flags to try in turn. hiprtc's own header gives the program just what it had, but needs the
   * clang of that ROCm. The SDK's headers, or our small ones, serve any other.
   */
  List<List<String>> flagsIn(Path folder) throws IOException {
    List<List<String>> ways = new ArrayList<>();
    if (builtinHeader.length > 0) {
      // In a system folder, so that its functions have no counters and stay out of the report.
      Path system = folder.resolve(".system");
      save(system.resolve(BUILTIN_HEADER), builtinHeader);
      ways.add(
          withOptions(
              folder,
              "-nohipwrapperinc",
              "-D__HIPCC_RTC__",
              "-Wno-gnu-line-marker",
              "-isystem",
              system.toString(),
              "-include",
              BUILTIN_HEADER));
    }
    ways.add(withOptions(folder, "-include", "hip/hip_runtime.h"));
    return ways;
  }

  private List<String> withOptions(Path folder, String... first) {
    List<String> flags = new ArrayList<>(List.of(first));
    flags.addAll(List.of("-O3", "-I" + folder));
    flags.addAll(options);
    return flags;
  }
}
