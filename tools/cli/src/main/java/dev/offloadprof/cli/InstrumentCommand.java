package dev.offloadprof.cli;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.ptx.KernelSelection;
import dev.offloadprof.ptx.PtxChoice;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "instrument",
    description = "Rewrite PTX so that it counts, as 'run --instrument' does when it is loaded.",
    footer = {
      "  offloadprof instrument -o counting.ptx kernels.ptx",
      "  nvcc -G -ptx kernels.cu && offloadprof instrument --coverage -o counting.ptx kernels.ptx"
    })
final class InstrumentCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Option(
      names = "--coverage",
      description = "Count lines and branches, of PTX that was compiled with -G.")
  private boolean coverage;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The PTX to write.")
  private Path output;

  @Option(
      names = "--arch",
      paramLabel = "GPU",
      description = "The GPU that it will run on, such as sm_90 (default: the PTX's target).")
  private @Nullable String architecture;

  @Option(
      names = "--include",
      paramLabel = "REGEX",
      converter = ReportInputs.Regex.class,
      description = "Count only the kernels in whose name this is found.")
  private @Nullable Pattern include;

  @Option(
      names = "--exclude",
      paramLabel = "REGEX",
      converter = ReportInputs.Regex.class,
      description = "Leave out the kernels and functions in whose name this is found.")
  private @Nullable Pattern exclude;

  @Parameters(paramLabel = "IN", description = "PTX, or a fat binary that holds some.")
  private Path input;

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (architecture != null && !architecture.matches("sm_\\d{2,4}")) {
      throw new ParameterException(command.commandLine(), "--arch takes a GPU such as sm_90");
    } else if (Files.exists(output) && Files.isSameFile(input, output)) {
      throw new IOException(output + ": is the input. Choose another output.");
    }
    try {
      byte[] rewritten = rewrite(choosePtx(Images.read(input)));
      AtomicFile.writeThrough(
          output, channel -> Channels.newOutputStream(channel).write(rewritten));
    } catch (CodeObjectException e) {
      String cause = String.valueOf(e.getMessage());
      throw new IOException(cause.startsWith(input + ":") ? cause : input + ": " + cause, e);
    }
    return 0;
  }

  private CodeObject choosePtx(Image image) throws CodeObjectException {
    if (architecture != null) {
      return PtxChoice.standIn(image, List.of(architecture));
    }
    List<CodeObject> all = image.codeObjects().stream().filter(CodeObject::isPtx).toList();
    if (all.size() != 1) {
      throw new CodeObjectException(
          all.isEmpty()
              ? "it holds no PTX; make some with nvcc -ptx, or for AMD use 'offloadprof compile'"
              : "it holds PTX for several GPUs; choose one with --arch");
    }
    return all.get(0);
  }

  private byte[] rewrite(CodeObject code) throws IOException, InterruptedException {
    if (code.instrumentation().isPresent()) {
      throw new CodeObjectException("it has counters already; give the PTX that it was made from");
    }
    byte[] text = code.bytes();
    PtxRewriter ptx = PtxRewriter.of(text);
    if (coverage && !ptx.isUnoptimised()) {
      throw new CodeObjectException(
          "it is optimised, so its lines say nothing of coverage; compile it with -G, or drop --coverage");
    }
    Map<String, Integer> registers =
        Ptxas.registersOf(
            text,
            architecture != null ? architecture : code.architecture(),
            new Terminal(command.commandLine()));
    KernelSelection selection =
        new KernelSelection(Optional.ofNullable(include), Optional.ofNullable(exclude));
    return ptx.rewrite(new RewriteRequest(coverage, selection, registers, Map.of(), false));
  }
}
