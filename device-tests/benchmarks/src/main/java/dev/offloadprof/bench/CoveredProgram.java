package dev.offloadprof.bench;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A generated C++ program and the profile of its run. Like a library of kernels, it has mangled
 * names, templates, macros, comments, straight and branching code, and code that never runs.
 */
final class CoveredProgram {
  static final String PROGRAM = "program";
  static final String PROFILE = "run.profdata";

  private static final int LINES_PER_FILE = 1000;

  /** Starting clang for each file would double the time that the build takes. */
  private static final int FILES_PER_COMPILE = 25;

  private static final String HEADER =
      """
      #pragma once
      #define MAX(a, b) ((a) > (b) ? (a) : (b))

      template <typename T> inline T clamp(T value, T low, T high) {
        if (value < low)
          return low;
        return value > high ? high : value;
      }
      """;

  /** A hundred lines. Each copy has a number of its own for @, and a constant for $. */
  private static final String BLOCK =
      """
      namespace kernels::stage@ {

      struct Cell {
        float position[3];
        float velocity[3];
        int neighbours;
      };

      // Folds the input into a checksum. Callers pass -1 for an empty range.
      int fold(int n, const int *data) {
        int sum = 0;
        if (n < 0 || data == nullptr)
          return -1;
        for (int i = 0; i < n; i++) {
          int value = data[i] * $ + sum;
          if (value % 3 == 0 && i > 1) {
            sum += MAX(value, $);
          } else {
            sum -= value / 2;
          }
          sum &= 0xffff;
        }
        switch (sum % 4) {
        case 0:
          return sum + 1;
        case 3:
          sum /= 3;
          break;
        }
        return sum > 100 ? sum : -sum;
      }

      // One step of the integrator. The drag is linear in the velocity,
      // and the walls reflect.
      void advance(Cell &cell, float step) {
        const float drag = 1.0f - step / $;
        float energy = 0;
        for (int axis = 0; axis < 3; axis++) {
          float velocity = cell.velocity[axis] * drag;
          float position = cell.position[axis] + velocity * step;

          // Reflect before clamping, so that nothing sticks to a wall.
          if (position < 0 || position > 64) {
            velocity = -velocity;
          }
          cell.position[axis] = clamp(position, 0.0f, 64.0f);
          cell.velocity[axis] = velocity;
          energy += velocity * velocity;
        }
        cell.neighbours = static_cast<int>(energy);
      }

      /**
       * A three-point stencil.
       *
       * The ends of the row stay as they are.
       */
      template <typename T> T smooth(T *row, int n) {
        T previous = row[0];
        T change = 0;
        int i = 1;
        while (i + 1 < n) {
          T mean = (previous + 2 * row[i] + row[i + 1]) / 4;
          change += mean > row[i] ? mean - row[i] : row[i] - mean;
          previous = row[i];
          row[i++] = mean;
        }
        return change;
      }

      int run(int n, const int *data) {
        Cell cell = {{1, 2, 3}, {$, -2, 0.5f}, 0};
        float samples[16];
        int levels[16];
        for (int i = 0; i < 16; i++) {
          samples[i] = static_cast<float>(data[i]) / $;
          levels[i] = data[i] << 4;
        }

        // Larger inputs take more steps.
        for (int round = 0; round < 100 * n; round++) {
          advance(cell, 0.25f);
        }
        float rough = smooth(samples, n);
        int coarse = smooth(levels, n);
        if (rough < 0) {
          // Only an overflow gets here.
          cell.neighbours = 0;
          return -1;
        }

        int checksum = fold(n, data);
        checksum ^= coarse;
        checksum &= 0xffffff;
        checksum += cell.neighbours;
        return clamp(checksum, 0, 1 << 20);
      }

      } // namespace kernels::stage@

      """;

  private CoveredProgram() {}

  static void build(Path project, int lines) throws IOException {
    Files.writeString(project.resolve("common.h"), HEADER);
    StringBuilder declarations = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    StringBuilder[] groups = new StringBuilder[lines / LINES_PER_FILE / FILES_PER_COMPILE];
    Arrays.setAll(groups, _ -> new StringBuilder());
    for (int file = 0; file < lines / LINES_PER_FILE; file++) {
      Files.writeString(project.resolve("unit" + file + ".cpp"), unit(file));
      groups[file / FILES_PER_COMPILE].append("#include \"unit%d.cpp\"\n".formatted(file));
      declarations.append("void run%d(const int *); ".formatted(file));
      calls.append("run%d(data); ".formatted(file));
    }
    Files.writeString(
        project.resolve("main.cpp"),
        declarations + "\nint main() { int data[16] = {3, 1, 4, 1, 5, 9}; " + calls + "}\n");
    List<String> units = new ArrayList<>(List.of("main"));
    for (StringBuilder group : groups) {
      units.add("group" + units.size());
      Files.writeString(project.resolve(units.getLast() + ".cpp"), group);
    }
    units.parallelStream().forEach(unit -> clang(project, "-c", unit + ".cpp"));
    clang(project, units.stream().map(unit -> unit + ".o").toList(), "-o", PROGRAM);
    Command.of(project.resolve(PROGRAM))
        .env("LLVM_PROFILE_FILE", "run.profraw")
        .in(project)
        .succeed();
    Command.of(Toolchain.llvm22("llvm-profdata"), "merge", "run.profraw", "-o", PROFILE)
        .in(project)
        .succeed();
  }

  private static void clang(Path project, Object... arguments) {
    Command.of(Toolchain.llvm22("clang"), "-fprofile-instr-generate", "-fcoverage-mapping")
        .with("-std=c++17", "-fno-exceptions")
        .with(arguments)
        .in(project)
        .succeed();
  }

  private static String unit(int file) {
    int blocks = LINES_PER_FILE / (int) BLOCK.lines().count();
    StringBuilder text = new StringBuilder("#include \"common.h\"\n");
    StringBuilder calls = new StringBuilder();
    for (int block = file * blocks; block < (file + 1) * blocks; block++) {
      text.append(BLOCK.replace("@", "" + block).replace("$", "" + (block % 97 + 1)));
      // One block in ten never runs.
      if (block % 10 != 9) {
        calls.append("kernels::stage%d::run(%d, data); ".formatted(block, block % 16));
      }
    }
    return text + "void run%d(const int *data) { %s}\n".formatted(file, calls);
  }
}
