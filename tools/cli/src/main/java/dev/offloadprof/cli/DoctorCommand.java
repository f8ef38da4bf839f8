package dev.offloadprof.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = "Check the GPU runtime, the compiler and code objects, and name the remedies.",
    footer = {
      "  offloadprof doctor",
      "  offloadprof doctor kernels.hsaco libkernels.so",
      "",
      "The exit code is 0 if nothing is in the way of profiling, and 1 otherwise."
    })
final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  @Parameters(
      paramLabel = "CODE_OBJECT",
      description = "A code object, bundle, PTX file, fat binary, or a library that embeds them.")
  private final List<Path> files = new ArrayList<>();

  @Override
  public Integer call() {
    Findings findings = new Findings(command.commandLine().getOut());
    List<String> architectures = new MachineCheck(findings).run();
    files.forEach(new CodeObjectCheck(findings, architectures)::run);
    return findings.faults() == 0 ? 0 : 1;
  }
}
