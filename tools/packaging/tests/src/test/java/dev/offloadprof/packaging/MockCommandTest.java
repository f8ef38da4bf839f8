package dev.offloadprof.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MockCommandTest {
  private static final String KERNEL =
      """
      extern "C" __global__ void halves(int *out) {
        if (threadIdx.x < 16)
          out[threadIdx.x] = 1;
      }
      """;

  private static final String PROGRAM =
      """
      int hipModuleLoad(void **, const char *), hipModuleGetFunction(void **, void *, const char *);
      int hipMalloc(void **, long), hipDeviceSynchronize(void);
      int hipModuleLaunchKernel(void *, int, int, int, int, int, int, int, void *, void **, void *);
      int main(void) {
        void *module, *kernel, *out, *arguments[] = {&out};
        return hipModuleLoad(&module, "k.image") || hipModuleGetFunction(&kernel, module, "halves") ||
               hipMalloc(&out, 64) || hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, 0, arguments, 0) ||
               hipDeviceSynchronize();
      }
      """;

  @TempDir Path folder;
  private Archive archive;

  @BeforeEach
  void install() throws IOException {
    archive = Archive.installIn(folder.resolve("my tools"));
  }

  private Command here(Object... words) {
    return Command.of(words)
        .in(folder)
        .env("JAVA_HOME", System.getProperty("java.home"))
        .env("XDG_CACHE_HOME", folder.resolve("Jo's cache"));
  }

  @Test
  void whatWasCompiledUnderItRunsUnderIt() throws IOException {
    Files.writeString(folder.resolve("k.hip"), KERNEL);
    Files.writeString(folder.resolve("main.c"), PROGRAM);
    Object[] compile = {
      archive.offloadprof(),
      "compile",
      "-nogpuinc",
      "--offload-arch=gfx90a",
      "-o",
      "k.image",
      "k.hip"
    };
    String link = "\"$0\" main.c -o main -L\"${LD_LIBRARY_PATH%%:*}\" -lamdhip64";
    here(archive.mock(), "sh", "-c", link, Toolchain.clang23()).succeed();
    here(compile).succeed();

    assertThat(here(archive.mock(), "./main").run().err())
        .contains("no code for gfx1100", "MOCK_GPU_HIP_DEVICES");
    Command run = here(archive.mock(), "--", "./main").env("MOCK_GPU_HIP_DEVICES", "gfx90a");
    Command.Result early = run.run();
    assertThat(early.exitCode()).isEqualTo(1);
    assertThat(early.err()).contains("no host copy", "under offloadprof-mock");

    byte[] image = Files.readAllBytes(folder.resolve("k.image"));
    here(archive.mock()).with(compile).succeed();

    assertThat(folder.resolve("k.image")).hasBinaryContent(image);
    assertThat(run.succeed().err()).isEmpty();
  }

  @Test
  void aFolderThatCannotBeOnTheLibraryPathIsRefused() {
    Command.Result run = here(archive.mock(), "true").env("MOCK_GPU_FOLDER", "a:b").run();

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("a:b", "Choose another folder", "MOCK_GPU_FOLDER");
  }
}
