package dev.offloadprof.internal.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GpuLibraryTest {
  @TempDir Path root;

  private Path library(String path, int bits) throws IOException {
    Path file = root.resolve(path);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, "\177ELF" + (char) (bits / 32), ISO_8859_1);
  }

  @Test
  void sonamesAreTriedFromTheNewest() throws IOException {
    Map<String, String> environment = Map.of("LD_LIBRARY_PATH", root + "/a::" + root + "/b");

    for (String name :
        new String[] {
          "a/libamdhip64.so", "b/libamdhip64.so.5", "a/libamdhip64.so.6", "b/libamdhip64.so.7"
        }) {
      Path newest = library(name, 64);
      assertThat(GpuLibrary.HIP.installed(environment, "no cache")).contains(newest);
    }
  }

  @Test
  void rocmPathComesBeforeTheSearchPath() throws IOException {
    Path own = library("rocm/lib/libamdhip64.so.5", 64);
    library("other/libamdhip64.so.7", 64);

    assertThat(
            GpuLibrary.HIP.installed(
                Map.of("ROCM_PATH", root + "/rocm", "LD_LIBRARY_PATH", root + "/other"),
                "no cache"))
        .contains(own);
  }

  @Test
  void anExplicitLibraryComesBeforeInstalledOnes() {
    Path explicit = root.resolve("mine.so");

    assertThat(GpuLibrary.HIP.find(Optional.of(explicit))).contains(explicit);
  }

  @Test
  void theLoadersCacheIsReadAndA32BitDriverPassedOver() throws IOException {
    Path narrow = library("i386/libcuda.so.1", 32);
    Path wide = library("x86_64/libcuda.so.1", 64);
    Path cache = root.resolve("cache");
    Files.writeString(cache, "glibc-ld.so.cache\0libcuda.so.1\0" + narrow + "\0" + wide + "\0");

    assertThat(GpuLibrary.CUDA.installed(Map.of(), cache.toString())).contains(wide);
  }
}
