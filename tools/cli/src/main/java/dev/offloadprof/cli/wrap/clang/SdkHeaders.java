package dev.offloadprof.cli.wrap.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.compiler.JobRewriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The headers with which {@code compile} bridges the gaps between a clang and a vendor's SDK. */
final class SdkHeaders {
  private static final String HIP_WRAPPER = "__clang_hip_runtime_wrapper.h";
  private static final String CUDA_WRAPPER = "__clang_cuda_runtime_wrapper.h";

  /** A part of a path in a dependency file, where a backslash escapes a space. */
  private static final String PATH_PART = "(?:\\\\ |\\S)*";

  private final Path folder;

  SdkHeaders(Path temporary) throws IOException {
    this.folder = JobRewriter.headers(temporary);
  }

  Job addTo(Job job) {
    if (job.readsSource() && job.has(HIP_WRAPPER)) {
      boolean forcesWave64 = job.valuesOf("-target-feature").contains("+wavefrontsize64");
      // The user's own -include may need them.
      return job.inserting(
          job.words().indexOf(HIP_WRAPPER) + 1, JobRewriter.hipHeaderFlags(folder, forcesWave64));
    } else if (job.readsSource() && job.has(CUDA_WRAPPER)) {
      List<String> flags = new ArrayList<>(List.of("-idirafter", folder + "/sdk/if-missing"));
      job.valuesOf("-internal-isystem").stream()
          .map(include -> Path.of(include, "cccl"))
          .filter(Files::isDirectory)
          .forEach(cccl -> flags.addAll(List.of("-idirafter", cccl.toString())));
      return job.plus(flags);
    }
    return job;
  }

  /** make would stop for want of them once the folder is gone. */
  void removeFromDependencies(Job job) throws IOException {
    Optional<Path> file = job.valueOf("-dependency-file").map(Path::of);
    if (file.isPresent() && Files.isRegularFile(file.get())) {
      String ours = PATH_PART + Pattern.quote("/" + folder.getFileName() + "/sdk/") + PATH_PART;
      String rules = Files.readString(file.get(), ISO_8859_1);
      String without =
          rules.replaceAll("(?m)^" + ours + ":\n", "").replaceAll("(?<!\\\\)(?: \\\\\n )? " + ours, "");
      Files.writeString(file.get(), without, ISO_8859_1);
    }
  }
}
