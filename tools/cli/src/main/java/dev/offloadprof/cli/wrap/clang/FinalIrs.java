package dev.offloadprof.cli.wrap.clang;

import dev.offloadprof.cli.wrap.Programs;
import dev.offloadprof.compiler.FinalIr;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Follows each unit's code to the job that links it, and then runs {@link FinalIr#program}. */
final class FinalIrs {
  /**
   * @param file holds the unit's code by now
   */
  private record Unit(String clang, Path ir, String file) {}

  private final Programs programs;
  private final List<Unit> units = new ArrayList<>();

  FinalIrs(Programs programs) {
    this.programs = programs;
  }

  /** Relocatable code is linked by another command, with units that this one does not know. */
  static boolean wants(Job job) {
    return FinalIr.program().isPresent()
        && job.valueOf("-triple").orElse("").startsWith("amdgcn")
        && !job.has("-fgpu-rdc");
  }

  void add(Job compilation, Path ir) {
    units.add(new Unit(compilation.words().get(0), ir, compilation.output().orElse("-")));
  }

  /** Takes each later job that has succeeded. */
  void follow(Job job) throws IOException {
    String output = job.output().orElse("-");
    boolean links = job.has("elf64_amdgpu") || job.programName().equals("clang-linker-wrapper");
    for (Unit unit : List.copyOf(units)) {
      if (job.words().stream().anyMatch(word -> word.contains(unit.file()))) {
        units.remove(unit);
        if (links) {
          show(unit, output);
        } else {
          units.add(new Unit(unit.clang(), unit.ir(), output));
        }
      }
    }
  }

  private void show(Unit unit, String image) throws IOException {
    String program = FinalIr.program().orElseThrow().toString();
    Programs.Result result =
        programs.capture(List.of(program, unit.clang(), image, unit.ir().toString()));
    if (!result.succeeded()) {
      throw new IOException(program + " could not take the final IR:\n" + result.text().strip());
    }
  }
}
