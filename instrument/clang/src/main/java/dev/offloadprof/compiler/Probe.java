package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.offloadprof.compiler.Dialect.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Learns what a clang emits by compiling a small kernel. Its version would not tell: a vendor's
 * compiler is a snapshot from between two releases, with changes of its own.
 */
final class Probe {
  /** Raise this when a question changes, so that no stored answer is taken for its. */
  private static final int REVISION = 1;

  private static final String SOURCE =
      """
      extern "C" __attribute__((global)) void probe(char *to, char *from, unsigned long size) {
        if (size > 1 && size < 999)
          __builtin_memcpy(to, from, size);
      }
      """;

  private static final Pattern VERSION_WORD =
      Pattern.compile("@__llvm_profile_raw_version = .* i64 (\\d{1,18})");
  private static final Pattern ATOMIC_COUNT = Pattern.compile("atomicrmw add ptr .*@__profc_probe");

  private final Clang clang;
  private final Vendor vendor;
  private final Path folder;
  private final List<Object> command;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  private Probe(Clang clang, String architecture, WorkFolder work) throws IOException {
    this.clang = clang.in(work).onDiagnostics(text -> {}).onCommand(words -> {});
    this.vendor = Vendor.of(architecture);
    this.folder = work.path();
    this.command =
        List.of(
            "--offload-arch=" + architecture,
            "--offload-device-only",
            "--no-gpu-bundle-output",
            "-nogpuinc",
            "-nogpulib",
            "--cuda-path=" + folder,
            vendor == Vendor.NVIDIA
                ? List.of("--cuda-feature=" + DeviceFlags.oldestPtx(clang, architecture))
                : List.of(),
            "-O1",
            "-S",
            "-emit-llvm",
            "-fno-crash-diagnostics",
            "-x",
            vendor.language,
            Files.writeString(folder.resolve("probe.cpp"), SOURCE),
            "-o",
            folder.resolve("probe.ll"));
  }

  /** Fails, with clang's own words, if it cannot compile for this architecture at all. */
  static Dialect of(Clang clang, String architecture) throws IOException {
    UserCache.remember(
        key(clang, architecture),
        () -> {
          try (WorkFolder work = new WorkFolder()) {
            Probe probe = new Probe(clang, architecture, work);
            probe.clang.run("compile for " + architecture, probe.command);
            return architecture;
          }
        });
    String answer =
        UserCache.remember(
            key(clang, Vendor.of(architecture).name()),
            () -> {
              try (WorkFolder work = new WorkFolder()) {
                return new Probe(clang, architecture, work).ask();
              }
            });
    List<String> words = List.of(answer.split(" ", -1));
    return new Dialect(
        Integer.parseInt(words.get(0)),
        words.stream().skip(1).map(Trait::valueOf).collect(toUnmodifiableSet()));
  }

  /** Fails unless it compiles for each of these, which are of one vendor. */
  static Dialect of(Clang clang, List<String> architectures) throws IOException {
    for (String architecture : architectures) {
      of(clang, architecture);
    }
    return of(clang, architectures.get(0));
  }

  /** Whether clang compiles a small kernel with these flags. The answer is not kept. */
  static boolean accepts(Clang clang, String architecture, List<String> flags) throws IOException {
    try (WorkFolder work = new WorkFolder()) {
      return !new Probe(clang, architecture, work).ir(flags).isEmpty();
    }
  }

  private static String key(Clang clang, String subject) {
    return String.join("\n", Integer.toString(REVISION), clang.identity(), subject);
  }

  private String ask() throws IOException {
    int rawVersion = instrument();
    List<String> coverage = List.of("-fprofile-instrument=clang", "-fcoverage-mapping");
    note(
        Trait.MCDC,
        rawVersion > 0
            && ir(DeviceFlags.pastDriver(coverage), "-Xclang=-fcoverage-mcdc")
                .contains("@__profbm_probe"));
    note(
        Trait.DRIVER_PASSES_FLAGS,
        clang.output(command, "-###", "-fprofile-generate").contains("\"-fprofile-instrument="));
    note(Trait.NAMES_PROFILE_KIND, !ir("-Xclang=-fprofile-instrument-use=none").isEmpty());
    note(
        Trait.CONFIGURES_LIBDEVICE,
        vendor == Vendor.NVIDIA && !ir(DeviceFlags.PRECISE_SQUARE_ROOT).isEmpty());
    return Stream.concat(Stream.of(rawVersion), traits.stream())
        .map(Object::toString)
        .collect(joining(" "));
  }

  /** Returns the raw version, or 0 if it does not count in a way that the rewriting knows. */
  private int instrument() throws IOException {
    List<String> flags = List.of("-Xclang=-fprofile-instrument=llvm", DeviceFlags.ATOMIC_COUNTS);
    String ir = ir(flags, "-mllvm=-offload-pgo-sampling=0");
    note(Trait.SAMPLES, !ir.isEmpty());
    if (ir.isEmpty()) {
      ir = ir(flags);
    }
    note(Trait.CALLS_RUNTIME, ir.contains("call void @__llvm_profile_instrument_gpu("));
    note(Trait.PROFILES_VALUES, ir.contains("@__llvm_profile_instrument_memop("));
    // The records of an older clang have differences of addresses, which PTX cannot express.
    boolean counts =
        traits.contains(Trait.CALLS_RUNTIME)
            || (vendor == Vendor.AMD && ATOMIC_COUNT.matcher(ir).find());
    Matcher word = VERSION_WORD.matcher(ir);
    // The upper half of the word holds flags.
    return counts && word.find() ? (int) Long.parseLong(word.group(1)) : 0;
  }

  private void note(Trait trait, boolean isSeen) {
    if (isSeen) {
      traits.add(trait);
    }
  }

  /** Empty if clang refuses these flags, or crashes on them. */
  private String ir(Object... flags) throws IOException {
    return clang.accepts(command, List.of(flags))
        ? Files.readString(folder.resolve("probe.ll"), ISO_8859_1)
        : "";
  }
}
