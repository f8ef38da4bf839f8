package dev.offloadprof.codeobject;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BundleTest {
  @TempDir static Path folder;

  private static final Map<String, Path> BY_TARGET = new LinkedHashMap<>();
  private static Path bundle;

  @BeforeAll
  static void build() {
    for (String target :
        List.of("gfx11-generic", "gfx1100", "gfx90a:xnack+", "gfx90a:xnack-", "gfx942:sramecc+")) {
      Path output = folder.resolve(BY_TARGET.size() + ".hsaco");
      BY_TARGET.put(
          target,
          CodeObjectFixtures.withClang22(
              output, target, List.of(Samples.SECOND), "-fprofile-generate"));
    }
    bundle = CodeObjectFixtures.bundle(folder.resolve("bundle"), BY_TARGET);
  }

  @ParameterizedTest
  @CsvSource({
    "gfx1100, gfx1100",
    "gfx1151, gfx11-generic",
    "gfx90a:sramecc+:xnack-, gfx90a:xnack-",
    "gfx90a:sramecc-:xnack+, gfx90a:xnack+",
    "gfx942:sramecc+:xnack-, gfx942:sramecc+"
  })
  void selectsAsHipDoes(String device, String target) throws IOException {
    byte[] expected = Files.readAllBytes(BY_TARGET.get(target));

    assertThat(Images.read(bundle).select(device).bytes()).isEqualTo(expected);
    assertThat(Images.parse(expected).select(device).architecture())
        .isEqualTo(target.replaceAll(":.*", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gfx1201", "gfx942:sramecc-:xnack-", "gfx90a", "sm_90", ""})
  void saysWhatItHasIfNothingFits(String device) {
    assertThatThrownBy(() -> Images.read(bundle).select(device))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(
            "for " + device + "; it has " + String.join(", ", BY_TARGET.keySet()));
  }

  @Test
  void paddingAfterAnElfFileIsNotPartOfIt() throws IOException {
    byte[] elf = Files.readAllBytes(BY_TARGET.get("gfx1100"));

    assertThat(Samples.only(Arrays.copyOf(elf, elf.length + 100)).bytes()).isEqualTo(elf);
  }

  @ParameterizedTest
  @CsvSource({"1, ZLIB", "2, ZLIB", "3, ZLIB", "1, ZSTD", "2, ZSTD", "3, ZSTD"})
  void readsCompressedBundles(int version, CodeObjectFixtures.Method method) throws IOException {
    Path file =
        CodeObjectFixtures.compressedBundle(
            folder.resolve("compressed"), BY_TARGET, version, method);
    Path unbundled = folder.resolve("unbundled");
    Command.of(
            Toolchain.llvm22("clang-offload-bundler"), "--unbundle", "--type=o", "--input=" + file)
        .with("--targets=hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", "--output=" + unbundled)
        .succeed();

    assertThat(Images.read(file).codeObjects()).hasSameSizeAs(BY_TARGET.values());
    assertThat(unbundled).hasBinaryContent(Images.read(file).select("gfx90a:xnack-").bytes());
    FakeMemory.assertCopiedExactly(Files.readAllBytes(file));
  }

  @Test
  void refusesEntriesThatShareTheirBytes() {
    ByteBuffer image = ByteBuffer.allocate(200).order(ByteOrder.LITTLE_ENDIAN);
    image.put("__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8)).putLong(2);
    image.putLong(80).putLong(120).putLong(0).putLong(80).putLong(120).putLong(0);

    assertThatThrownBy(() -> Images.parse(image.rewind()))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining("overlap");
  }

  @Test
  void copiesImagesOfUnknownLength() throws IOException {
    FakeMemory.assertCopiedExactly(Files.readAllBytes(bundle));
    FakeMemory.assertCopiedExactly(Files.readAllBytes(BY_TARGET.get("gfx1100")));
  }

  @Test
  void spirvIsNamedButIsNoCodeObject() throws IOException {
    Path spirv = Files.write(folder.resolve("spirv"), new byte[] {3, 2, 0x23, 7, 0, 0, 1, 0});
    Path file = folder.resolve("spirv-bundle");
    Command.of(
            Toolchain.llvm22("clang-offload-bundler"),
            "--type=o",
            "--input=/dev/null",
            "--input=" + spirv,
            "--output=" + file)
        .with("--targets=host-x86_64-unknown-linux-gnu-,hipv4-spirv64-amd-amdhsa--amdgcnspirv")
        .succeed();

    assertThat(Images.read(file).codeObjects()).isEmpty();
    assertThatThrownBy(() -> Images.read(file).select("gfx1100"))
        .hasMessageContaining("amdgcnspirv (not yet a code object)");
  }
}
