package dev.offloadprof.maven;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.mock.HostCopy;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.maven.model.Build;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Compiles HIP or CUDA kernels into one image, as a resource. */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.GENERATE_RESOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class CompileMojo extends MockableMojo {
  /** Source files, or folders to search for .cu, .hip, .cpp, .cc and .cxx files. */
  @Parameter(defaultValue = "src/main/kernels")
  private List<File> sources;

  /** Architectures of one vendor, such as gfx942 or sm_90. */
  @Parameter(property = PROPERTY + "architectures", required = true)
  private List<String> architectures;

  /** One of plain, coverage, pgo and use. */
  @Parameter(property = PROPERTY + "mode", defaultValue = "plain")
  private String mode;

  /** The indexed profile to optimise with, for the mode use. */
  @Parameter(property = PROPERTY + "profile")
  private @Nullable File profile;

  /**
   * Where the image goes. By default a coverage build goes among the test classes, where it hides
   * the image that ships from the tests, and any other among the classes.
   */
  @Parameter private @Nullable File imageDirectory;

  /** The image's name in that folder. For NVIDIA, .ptx, .cubin or .fatbin chooses the format. */
  @Parameter(defaultValue = "kernels.image")
  private String imageName;

  /** Only 1 workgroup in 2^n counts. */
  @Parameter(property = PROPERTY + "samplingBits", defaultValue = "0")
  private int samplingBits;

  /** Further flags for clang. */
  @Parameter private List<String> clangFlags = List.of();

  /** The compiler; by default the one that OFFLOADPROF_CLANG names, ROCm's, or one on the PATH. */
  @Parameter(property = PROPERTY + "clang")
  private @Nullable File clang;

  @Parameter(defaultValue = "${project.build}", readonly = true)
  private Build build;

  @Override
  void run() throws IOException {
    CompileRequest request =
        CompileRequest.of(sourceFiles(sources), mode(), architectures.toArray(String[]::new))
            .withSamplingBits(samplingBits)
            .withClangFlags(clangFlags.toArray(String[]::new));
    boolean forCoverage = request.mode().equals(Mode.COVERAGE);
    Path folder =
        imageDirectory != null
            ? imageDirectory.toPath()
            : Path.of(forCoverage ? build.getTestOutputDirectory() : build.getOutputDirectory());
    Path image = folder.resolve(imageName);
    Files.createDirectories(image.resolveSibling(""));
    getLog().info("Compiling %s (%s) to %s".formatted(architectures, mode, image));
    KernelCompiler compiler =
        clang == null ? KernelCompiler.find() : KernelCompiler.using(clang.toPath());
    mock()
        .map(mock -> compiler.onFinalIr(ir -> HostCopy.build(mock, ir)))
        .orElse(compiler)
        .onDiagnostics(text -> getLog().warn(text.stripTrailing()))
        .onCommand(command -> getLog().debug(String.join(" ", command)))
        .compile(request, image);
    if (forCoverage) {
      coverageImages().add(image);
    }
  }

  private Mode mode() {
    return switch (mode) {
      case "plain" -> Mode.PLAIN;
      case "coverage" -> Mode.COVERAGE;
      case "pgo" -> Mode.PGO;
      case "use" -> {
        if (profile == null) {
          throw new IllegalArgumentException("The <mode> use needs a <profile>.");
        }
        yield Mode.use(profile.toPath());
      }
      default ->
          throw new IllegalArgumentException(
              "Bad value '" + mode + "' for <mode>. Give one of plain, coverage, pgo, use.");
    };
  }

  static List<Path> sourceFiles(List<File> sources) throws IOException {
    Stream.Builder<Path> files = Stream.builder();
    for (File source : sources) {
      if (source.isDirectory()) {
        try (Stream<Path> tree = Files.walk(source.toPath(), FileVisitOption.FOLLOW_LINKS)) {
          tree.filter(CompileMojo::isKernelSource).sorted().forEach(files);
        } catch (UncheckedIOException e) {
          throw new IOException(source + ": cannot be searched: " + e.getMessage(), e);
        }
      } else if (source.exists()) {
        files.add(source.toPath());
      } else {
        throw new IllegalArgumentException(source + " does not exist. Check <sources>.");
      }
    }
    Map<Path, Path> found = new LinkedHashMap<>();
    for (Path file : files.build().toList()) {
      found.putIfAbsent(file.toRealPath(), file);
    }
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no .cu, .hip, .cpp, .cc or .cxx file in " + sources + ". Check <sources>.");
    }
    return List.copyOf(found.values());
  }

  private static boolean isKernelSource(Path file) {
    return file.toString().matches("(?s).*\\.(cu|hip|cpp|cc|cxx)") && Files.isRegularFile(file);
  }
}
