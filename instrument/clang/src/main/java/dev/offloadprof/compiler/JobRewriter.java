package dev.offloadprof.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.internal.LinkedUnit;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gives the counters of {@link KernelCompiler} to a job that clang's driver has planned: one source
 * for one architecture. It serves {@code offloadprof wrap}, and may change with it. All flags that
 * it returns are for {@code clang -cc1}.
 */
public final class JobRewriter {
  private static final Pattern PROFILE_FLAG =
      Pattern.compile("\"(-f(?:profile|coverage)-(?:[^\"\\\\]++|\\\\.)*+)\"");

  /** IR to generate code from, and the flags that this needs. */
  public record Rewritten(Path ir, List<String> flags) {}

  private final Clang clang;
  private final CompileRequest request;
  private final String architecture;
  private final DeviceSources sources;
  private final DeviceStep step;
  private final SourceRecord record;

  /**
   * @param request has one source and one architecture, and of the build's flags only those that
   *     also suit C code for the GPU
   * @param folder for this job's own files
   */
  public JobRewriter(Path clang, CompileRequest request, Path folder) throws IOException {
    this.clang = Clang.inspect(clang);
    this.request = request;
    this.architecture = request.architectures().get(0);
    Dialect dialect = Probe.of(this.clang, architecture);
    if (request.isInstrumented() && !dialect.instruments()) {
      throw new CompileException(
          "%s %s Build with clang 23, or for NVIDIA with nvcc."
              .formatted(clang, dialect.obstacle(Vendor.of(architecture))));
    }
    this.sources = sources(folder);
    this.step = new DeviceStep(this.clang, request, architecture, sources, folder);
    this.record = new SourceRecord(folder.resolve("headers.txt"));
  }

  /** The folder of the headers that our flags name. */
  public static Path headers(Path otherwiseIn) throws IOException {
    return sources(otherwiseIn).folder();
  }

  /** Flags with which HIP 6's headers also suit a newer clang, for host and device code. */
  public static List<String> hipHeaderFlags(Path headers, boolean forcesWave64) {
    UserFlags user = UserFlags.sort(forcesWave64 ? List.of("-mwavefrontsize64") : List.of());
    return Sdk.hipFlags(user, new DeviceSources(headers));
  }

  /** In the user's cache they have the same path in every build, which debug information holds. */
  private static DeviceSources sources(Path otherwiseIn) throws IOException {
    try {
      return DeviceSources.inUserCache();
    } catch (CompileException readOnly) {
      return DeviceSources.unpack(otherwiseIn.resolve("offloadprof-include"));
    }
  }

  /** Flags that instrument the source, or give it a profile. */
  public List<String> frontEndFlags() throws IOException {
    List<String> flags = new ArrayList<>();
    List<String> forDriver = new ArrayList<>();
    for (Iterator<String> rest = step.frontEndFlags().iterator(); rest.hasNext(); ) {
      String flag = rest.next();
      if (flag.startsWith("-Xclang=")) {
        flags.add(flag.substring("-Xclang=".length()));
      } else if (flag.startsWith("-mllvm=")) {
        flags.addAll(List.of("-mllvm", flag.substring("-mllvm=".length())));
      } else if (flag.equals("-include")) {
        flags.addAll(List.of(flag, rest.next()));
      } else {
        forDriver.add(flag);
      }
    }
    flags.addAll(translate(forDriver));
    if (request.mode() instanceof Mode.Coverage) {
      record.flags().forEach(flag -> flags.add(flag.substring("-Xclang=".length())));
    }
    return flags;
  }

  /** How the compiler proper spells the driver's profile flags differs between releases. */
  private List<String> translate(List<String> driverFlags) throws IOException {
    if (driverFlags.isEmpty()) {
      return List.of();
    }
    String job =
        clang.output(
            List.of("-###", "-S", "--offload-device-only", "--offload-arch=" + architecture),
            List.of("-nogpuinc", "-nogpulib", "-x", Vendor.of(architecture).language),
            request.clangFlags().stream().filter(flag -> flag.contains("-dir=")).toList(),
            driverFlags,
            sources.path("runtime.c"));
    return PROFILE_FLAG
        .matcher(job)
        .results()
        .map(flag -> flag.group(1).replaceAll("\\\\(.)", "$1"))
        .toList();
  }

  /**
   * For a coverage build: changes the IR that {@link #frontEndFlags} gave before any pass has run.
   * The job then goes on from that file, with the same flags.
   */
  public void addWaveProbes(Path ir) throws IOException {
    step.waves().addProbes(ir);
  }

  /** What to tell the user if the job cannot go on from there, and is run whole instead. */
  public String warningOfNoProbes(String clangsOutput) {
    return WaveRecord.notResumed(request.sources().get(0), clangsOutput);
  }

  /**
   * Takes the optimised IR that {@link #frontEndFlags} gave. Empty if the source has no device code
   * to count.
   */
  public Optional<Rewritten> rewrite(Path ir) throws IOException {
    String text = step.waves().addTo(Files.readString(ir, ISO_8859_1));
    if (!text.contains("__profc_") && !text.contains("@__covrec_")) {
      return Optional.empty();
    }
    boolean isCoverage = request.mode() instanceof Mode.Coverage;
    IrModule module = new IrModule(isCoverage ? record.addTo(text, request.sources()) : text);
    DeviceStep.Rewritten code = step.rewrite(module, false);
    LinkedUnit.prepare(module);
    Files.writeString(code.ir(), module.text(), ISO_8859_1);
    List<String> flags = code.passes().stream().filter(flag -> !flag.equals("-Xclang")).toList();
    return Optional.of(new Rewritten(code.ir(), flags));
  }
}
