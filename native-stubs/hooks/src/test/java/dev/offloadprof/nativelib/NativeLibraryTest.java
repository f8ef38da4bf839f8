package dev.offloadprof.nativelib;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibraryTest {
  @TempDir Path folder;

  @Test
  void needsOnlyAnOldGlibcAndNamesNoFolder() throws IOException {
    String headers =
        Command.of(Toolchain.llvm22("llvm-objdump"), "-p", NativeLibrary.copyTo(folder))
            .succeed()
            .out();

    assertThat(headers)
        .contains("GLIBC_2.2.5")
        .doesNotContainPattern("GLIBC_2\\.(29|[3-9]\\d)")
        .doesNotContain("RPATH", "RUNPATH", "libgcc", "libstdc++");
  }
}
