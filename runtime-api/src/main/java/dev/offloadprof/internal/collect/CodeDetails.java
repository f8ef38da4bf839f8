package dev.offloadprof.internal.collect;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.internal.coverage.WaveMap;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** What reading and writing counts needs of a code object. It holds none of the code's bytes. */
@SuppressWarnings("ArrayRecordComponent")
public record CodeDetails(
    Instrumentation instrumentation,
    List<RawFunction> functions,
    String description,
    byte[] buildId,
    String architecture,
    String triple,
    String fileExtension,
    OptionalInt compilerMajorVersion,
    boolean compilerIsSnapshot) {

  /** Empty if the code is not instrumented. */
  static Optional<CodeDetails> of(byte[] bytes) throws IOException {
    CodeObject object = parse(bytes);
    Instrumentation found = object.instrumentation().orElse(null);
    if (found == null || found.functions().isEmpty()) {
      return Optional.empty();
    }
    List<RawFunction> functions =
        found.functions().stream().map(InstrumentedFunction::raw).toList();
    return Optional.of(
        new CodeDetails(
            found,
            functions,
            describe(object, functions, ProfileNames.decode(found.names())),
            object.buildId(),
            object.architecture(),
            object.triple(),
            object.fileExtension(),
            object.compilerMajorVersion(),
            object.compilerIsSnapshot()));
  }

  private static String describe(
      CodeObject object, List<RawFunction> functions, Map<Long, String> names) {
    List<RawFunction> named =
        functions.stream().filter(each -> !WaveMap.isProbes(nameOf(each, names))).toList();
    String first = named.isEmpty() ? "no function" : nameOf(named.get(0), names);
    String rest = named.size() > 1 ? " and " + (named.size() - 1) + " more" : "";
    return "the " + object.architecture() + " code object with " + first + rest;
  }

  static CodeObject parse(byte[] bytes) throws IOException {
    return Images.parse(bytes).codeObjects().get(0);
  }

  /** The name of each of the functions. They are decoded anew, since dumps need none. */
  public List<String> names() {
    try {
      Map<Long, String> names = ProfileNames.decode(instrumentation.names());
      return functions.stream().map(function -> nameOf(function, names)).toList();
    } catch (IOException e) {
      throw new IllegalStateException("The names could be read when the code was loaded", e);
    }
  }

  private static String nameOf(RawFunction function, Map<Long, String> names) {
    String name = names.get(function.nameRef());
    return name != null ? name : "0x" + Long.toHexString(function.nameRef());
  }
}
