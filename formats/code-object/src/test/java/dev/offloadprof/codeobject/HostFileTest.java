package dev.offloadprof.codeobject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"--no-offload-compress", "--offload-compress"})
  void findsTheImageOfEachTranslationUnit(String compression) throws IOException {
    Path declarations =
        Files.writeString(
            folder.resolve("launch.h"),
            """
        struct dim3 { unsigned x, y, z; };
        extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
        """);
    List<Path> objects = new ArrayList<>();
    for (Path source : List.of(Samples.KERNELS, Samples.SECOND)) {
      objects.add(folder.resolve(source.getFileName() + ".o"));
      Command.of(
              Toolchain.llvm22("clang"),
              "-x",
              "hip",
              "--offload-arch=gfx1100,gfx942",
              "-nogpuinc",
              "-nogpulib",
              "-fPIC",
              "-c")
          .with(
              "-fhip-new-launch-api",
              "-include",
              declarations,
              "-Xarch_device",
              "-fprofile-generate",
              compression,
              source,
              "-o",
              objects.getLast())
          .succeed();
    }
    Path library = folder.resolve("libkernels.so");
    Command.of(
            Toolchain.llvm22("ld.lld"),
            "-shared",
            "--defsym=__dso_handle=0",
            objects,
            "-o",
            library)
        .succeed();

    List<Image> images = Images.embeddedIn(library);

    assertThat(images).extracting(Image::platform).containsExactly(Platform.HIP, Platform.HIP);
    assertThat(Samples.byName(images.get(0).select("gfx942").instrumentation().orElseThrow()))
        .containsKey("first");
    assertThat(Samples.byName(images.get(1).select("gfx1100").instrumentation().orElseThrow()))
        .containsOnlyKeys("second");
  }

  @Test
  void findsCudaFatBinaries() throws IOException {
    String section = ".section .nv_fatbin,\"a\"\n.balign 64\n.incbin \"%s\"\n";
    Path source =
        Files.writeString(
            folder.resolve("images.s"),
            section.formatted(Samples.resource("cuda/zstd.fatbin"))
                + section.formatted(Samples.resource("cuda/plain.fatbin")));
    Path object = folder.resolve("images.o");
    Command.of(Toolchain.clang23(), "-c", source, "-o", object).succeed();

    assertThat(Images.embeddedIn(object))
        .hasSize(2)
        .allSatisfy(
            image ->
                assertThat(Samples.resource("cuda/sm_90.cubin"))
                    .hasBinaryContent(image.select("sm_90").bytes()));
  }

  @Test
  void readsTheCoverageMappingOfHostCode() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("host.c"),
            "int f(int x) { return x ? 1 : 2; } int g(void) { return 0; }");
    Path object = folder.resolve("host.o");
    Path library = folder.resolve("libhost.so");
    Command.of(
            Toolchain.clang23(),
            "-fprofile-instr-generate",
            "-fcoverage-mapping",
            "-fPIC",
            "-c",
            source,
            "-o",
            object)
        .succeed();
    Command.of(
            Toolchain.llvm22("ld.lld"), "-shared", "--build-id=0x0123abcd", object, "-o", library)
        .succeed();
    ReadElf elf = new ReadElf(library);

    assertThat(Images.read(library).platform()).isEqualTo(Platform.HOST);
    assertThat(Images.embeddedIn(library)).isEmpty();
    assertThat(Samples.only(library).buildId()).asHexString().isEqualTo("0123ABCD");
    assertThatThrownBy(() -> Images.read(library).select("gfx1100"))
        .hasMessageContaining("only host code");
    for (Path file : List.of(object, library)) {
      CoverageSections coverage = Samples.only(file).coverage().orElseThrow();
      assertThat(coverage.covmap()).startsWith(elf.contents("__llvm_covmap"));
      assertThat(coverage.covfun()).startsWith(elf.contents("__llvm_covfun"));
      assertThat(ProfileNames.decode(coverage.names())).containsValues("f", "g");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hello, world",
        "// a C file\nint main;",
        "__CLANG_BUT_NOT_A_BUNDLE_AT_ALL__",
        "\0\0\0\0"
      })
  void refusesWhatIsNoCodeObject(String text) {
    assertThatThrownBy(() -> Images.parse(text.getBytes(UTF_8)))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining("not a code object");
  }
}
