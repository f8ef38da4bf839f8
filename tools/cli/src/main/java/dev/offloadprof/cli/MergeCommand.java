package dev.offloadprof.cli;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.IndexedVersions;
import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.internal.shared.FileErrors;
import dev.offloadprof.format.merge.IndexedProfileWriter;
import dev.offloadprof.format.merge.MergedProfile;
import dev.offloadprof.format.merge.Provenance;
import dev.offloadprof.format.merge.TextProfileWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    name = "merge",
    preprocessor = LlvmSpellings.class,
    description = "Sum profiles into one for -fprofile-use.",
    footer = {
      "  offloadprof merge -o kernels.profdata profiles/",
      "  offloadprof merge -o kernels.profdata --weighted-input=10,typical/ rare/",
      "  offloadprof merge --text -o - app.amdgcn-amd-amdhsa.0.profraw"
    })
final class MergeCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The file to write; with --text, - is standard output.")
  private Path output;

  @Option(
      names = "--indexed-version",
      paramLabel = "10..14",
      description = {
        "10 for clang 17; 11 for 18; 12 for 19 to 21; 13 for 22; 14, with uniformity, for 23 "
            + "(default: what the inputs' compiler reads)."
      })
  private @Nullable Integer indexedVersion;

  @Option(names = "--text", description = "Write LLVM's text format.")
  private boolean text;

  @Option(names = "--sparse", description = "Leave out the functions that never ran.")
  private boolean sparse;

  @Mixin private ProfileInputs inputs;

  @Override
  public Integer call() throws IOException {
    checkArguments();
    Terminal terminal = new Terminal(command.commandLine());
    MergedProfile all = inputs.readFor(output);
    MergedProfile profile = sparse ? all.sparse() : all;
    Provenance provenance = profile.provenance();
    int version = indexedVersion != null ? indexedVersion : provenance.indexedVersion();
    if (text) {
      write(channel -> TextProfileWriter.write(profile, channel, terminal::warn));
    } else {
      write(channel -> IndexedProfileWriter.write(profile, version, channel, terminal::warn));
      warnOfOtherHashes(profile, version, terminal);
    }
    if (provenance.samplingBits().size() > 1) {
      terminal.warn("the inputs were sampled at different rates; --weighted-input can even them");
    }
    if (!isStandardOutput()) {
      String format = text ? "text" : "indexed v" + version;
      String summary = "Wrote " + output + " (" + format + "): " + ProfileWords.summary(profile);
      command.commandLine().getOut().println(Terminal.printable(summary));
    }
    return 0;
  }

  private void checkArguments() {
    String problem = null;
    if (indexedVersion != null && text) {
      problem = "--text and --indexed-version exclude each other";
    } else if (indexedVersion != null && !IndexedProfileWriter.supports(indexedVersion)) {
      problem = "--indexed-version must be 10 to 14";
    } else if (isStandardOutput() && !text) {
      problem = "an indexed profile cannot go to standard output; name a file, or add --text";
    } else if (!isStandardOutput() && Files.isDirectory(output)) {
      problem = output + " is a folder; -o names the file to write";
    } else if (output.toString().endsWith(".profraw")) {
      // As in "-o *.profraw", which would replace the first input.
      problem = output + " is named like a raw profile; -o names the result, such as out.profdata";
    }
    if (problem != null) {
      throw new ParameterException(command.commandLine(), problem);
    }
  }

  private static void warnOfOtherHashes(MergedProfile profile, int version, Terminal terminal) {
    boolean newHashes = version >= IndexedVersions.WITH_SHORT_HASHES;
    if (!ProfileFlags.has(profile.flags(), ProfileFlags.IR)
        && profile.provenance().sources().stream()
            .filter(source -> !source.mayReadNext())
            .flatMapToInt(source -> source.indexedVersion().stream())
            .anyMatch(own -> (own >= IndexedVersions.WITH_SHORT_HASHES) != newHashes)) {
      terminal.warn(
          "front-end hashes changed between indexed versions 12 and 13, so clang may take some"
              + " functions as out of date unless version "
              + version
              + " is that of the compiler that instrumented them");
    }
  }

  private boolean isStandardOutput() {
    return Terminal.isStandardOutput(output);
  }

  private void write(AtomicFile.Body body) throws IOException {
    try {
      if (isStandardOutput()) {
        body.writeTo(new FileOutputStream(FileDescriptor.out).getChannel());
      } else {
        AtomicFile.writeThrough(output, body);
      }
    } catch (IOException e) {
      throw new IOException("cannot write " + output + ": " + FileErrors.cause(e), e);
    }
  }
}
