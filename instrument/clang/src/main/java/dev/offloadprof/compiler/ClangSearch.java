package dev.offloadprof.compiler;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses a compiler where the user has named none, by trying each that is installed. */
final class ClangSearch {
  private static final Pattern BEHIND_HIPCC =
      Pattern.compile("(?s)clang version (\\d+).*?InstalledDir: ([^\\n]+)");

  private final CompileRequest request;
  private final Vendor vendor;
  private final Set<Path> seen = new HashSet<>();
  private final StringBuilder tried = new StringBuilder();

  /** Those that compile but do not instrument. */
  private final List<Clang> secondBest = new ArrayList<>();

  private ClangSearch(CompileRequest request) {
    this.request = request;
    this.vendor = Vendor.of(request.architectures().get(0));
  }

  /**
   * Every mode gets the same compiler if one can instrument, since a profile fits only the compiler
   * that it was taken with.
   */
  static Clang forRequest(CompileRequest request) throws IOException {
    return new ClangSearch(request).find();
  }

  private Clang find() throws IOException {
    Optional<Clang> found = Optional.empty();
    if (vendor == Vendor.AMD) {
      found = firstOf(inRocm());
      found = found.isPresent() ? found : firstOf(behindHipcc());
    }
    found = found.isPresent() ? found : firstOf(onPath());
    if (found.isPresent()) {
      return found.get();
    } else if (!request.isInstrumented() && !secondBest.isEmpty()) {
      return secondBest.get(0);
    } else if (tried.isEmpty()) {
      String rocm = vendor == Vendor.AMD ? "in $ROCM_PATH or /opt/rocm, nor " : "";
      throw new CompileException("There is no clang " + rocm + "on the PATH. " + Clang.REMEDY);
    }
    throw new CompileException(
        "No compiler here builds these kernels for %s. Tried:\n%s%s"
            .formatted(String.join(" and ", request.architectures()), tried, Clang.REMEDY));
  }

  private Optional<Clang> firstOf(List<Path> candidates) throws IOException {
    for (Path candidate : candidates) {
      if (SearchPath.runs(candidate) && seen.add(candidate.toRealPath())) {
        try {
          return Optional.of(check(Clang.inspect(candidate)));
        } catch (CompileException e) {
          // The rest may be a long stack trace.
          String reason =
              String.valueOf(e.getMessage()).lines().limit(2).collect(joining("\n    "));
          tried.append("  ").append(candidate).append(": ").append(reason).append('\n');
        }
      }
    }
    return Optional.empty();
  }

  private Clang check(Clang clang) throws IOException {
    Dialect dialect = Probe.of(clang, request.architectures());
    if (vendor == Vendor.AMD) {
      clang.tool("ld.lld");
      if (!request.clangFlags().contains("--no-gpu-bundle-output")) {
        clang.tool("clang-offload-bundler");
      }
    }
    if (!dialect.instruments()) {
      secondBest.add(clang);
      throw new CompileException("It " + dialect.obstacle(vendor));
    }
    return clang;
  }

  private List<Path> inRocm() {
    List<Path> homes = new ArrayList<>();
    UserFlags.sort(request.clangFlags()).value("--rocm-path=").map(Path::of).ifPresent(homes::add);
    homes.addAll(Installations.rocm());
    List<Path> candidates = new ArrayList<>();
    for (Path home : homes) {
      Stream.of("llvm/bin/clang", "lib/llvm/bin/clang").map(home::resolve).forEach(candidates::add);
    }
    SearchPath.find("amdclang").ifPresent(candidates::add);
    Installations.named("HIP_CLANG_PATH").forEach(bin -> candidates.add(bin.resolve("clang")));
    return candidates;
  }

  /** A distribution's hipcc runs one of the distribution's clangs, and says which. */
  private static List<Path> behindHipcc() throws IOException {
    Optional<Path> hipcc = SearchPath.find("hipcc");
    try {
      Matcher clang =
          BEHIND_HIPCC.matcher(hipcc.isPresent() ? Clang.outputOf(hipcc.get(), "--version") : "");
      return clang.find()
          ? List.of(
              Path.of(clang.group(2), "clang-" + clang.group(1)), Path.of(clang.group(2), "clang"))
          : List.of();
    } catch (CompileException doesNotRun) {
      return List.of();
    }
  }

  private static List<Path> onPath() {
    List<Path> candidates = new ArrayList<>();
    Stream.of("clang-23", "clang")
        .forEach(name -> SearchPath.find(name).ifPresent(candidates::add));
    candidates.addAll(SearchPath.numbered("clang"));
    SearchPath.find("amdclang").ifPresent(candidates::add);
    return candidates;
  }
}
