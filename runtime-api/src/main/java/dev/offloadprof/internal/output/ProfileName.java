package dev.offloadprof.internal.output;

import dev.offloadprof.format.internal.shared.UncountedNote;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The paths that one name stands for, since each code object has a file of its own.
 *
 * @param path as the user gave it, with its specifiers replaced
 * @param startsWithProcessor for LLVM 23's naming
 */
record ProfileName(Path path, boolean startsWithProcessor) {

  /** The last two are made of letters, digits, '_' and '-'. */
  Path member(int number, String processor, String triple) {
    return path.resolveSibling(
        startsWithProcessor
            ? processor + "." + number + "." + fileName()
            : stem() + "." + triple + "." + number + extension());
  }

  Path note(String id) {
    return path.resolveSibling(stem() + "." + id + UncountedNote.EXTENSION);
  }

  /** Matches the file name of each member under either naming, and of each note. */
  Pattern members() {
    return Pattern.compile(
        "(gfx|sm_)[\\w-]*\\.\\d+\\.%s|%s\\.((amdgcn|nvptx)[\\w-]*\\.\\d+%s|[0-9a-f]{16}\\%s)"
            .formatted(
                Pattern.quote(fileName()),
                Pattern.quote(stem()),
                Pattern.quote(extension()),
                UncountedNote.EXTENSION));
  }

  private String fileName() {
    return String.valueOf(path.getFileName());
  }

  private String stem() {
    int dot = fileName().lastIndexOf('.');
    return dot > 0 ? fileName().substring(0, dot) : fileName();
  }

  private String extension() {
    return stem().equals(fileName()) ? ".profraw" : fileName().substring(stem().length());
  }
}
