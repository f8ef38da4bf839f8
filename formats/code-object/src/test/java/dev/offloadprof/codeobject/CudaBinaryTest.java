package dev.offloadprof.codeobject;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.images.Images;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NVIDIA's tools made the files under cuda/ from kernels.ptx; make.sh there says how. */
class CudaBinaryTest {
  private static Path sample(String name) {
    return Samples.resource("cuda/" + name);
  }

  @ParameterizedTest
  @CsvSource({
    "sm_80.cubin, sm_80",
    "sm_90.cubin, sm_90",
    "relocatable.cubin, sm_90",
    "linked.cubin, sm_90"
  })
  void aCubinSaysWhatItsPtxSays(String name, String architecture) throws IOException {
    CodeObject ptx = Samples.only(sample("kernels.ptx"));
    CodeObject cubin = Samples.only(sample(name));
    Instrumentation profile = cubin.instrumentation().orElseThrow();

    assertThat(cubin.architecture()).isEqualTo(architecture);
    assertThat(sample(name)).hasBinaryContent(cubin.bytes());
    assertThat(profile).usingRecursiveComparison().isEqualTo(ptx.instrumentation().orElseThrow());
    assertThat(cubin.coverage().orElseThrow())
        .usingRecursiveComparison()
        .isEqualTo(ptx.coverage().orElseThrow());
    assertThat(profile.shardControl()).hasValue(new Location.Symbol("__offloadprof_shards"));
    assertThat(profile.samplingBits()).hasValue(0);
    assertThat(Samples.byName(profile).get("_ZL14twice_if_smalli").bitmap()).isNotNull();
    FakeMemory.assertCopiedExactly(cubin.bytes());
  }

  @ParameterizedTest
  @CsvSource({
    "lz4.fatbin, sm_80, sm_80.cubin",
    "lz4.fatbin, sm_90, sm_90.cubin",
    "zstd.fatbin, sm_89, sm_80.cubin",
    "zstd.fatbin, sm_90, sm_90.cubin",
    "plain.fatbin, sm_90, sm_90.cubin"
  })
  void prefersACubinOfTheSameMajorVersion(String image, String device, String cubin)
      throws IOException {
    assertThat(sample(cubin)).hasBinaryContent(Images.read(sample(image)).select(device).bytes());
  }

  @ParameterizedTest
  @CsvSource({"lz4.fatbin, sm_75", "zstd.fatbin, sm_120"})
  void fallsBackToPtx(String image, String device) throws IOException {
    CodeObject chosen = Images.read(sample(image)).select(device);

    assertThat(chosen.fileExtension()).isEqualTo("ptx");
    assertThat(chosen.instrumentation().orElseThrow())
        .usingRecursiveComparison()
        .isEqualTo(Samples.instrumentation(sample("kernels.ptx")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zstd.fatbin  | sm_70 | it has PTX for sm_75, a cubin for sm_80, a cubin for sm_90",
        "plain.fatbin | sm_91 | it has a cubin for sm_90a"
      })
  void saysWhatItHasIfNothingFits(String image, String device, String message) {
    assertThatThrownBy(() -> Images.read(sample(image)).select(device))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(message);
  }

  @Test
  void codeThatIsNeverUnpackedNeedsNoHeap() throws IOException {
    ByteBuffer image =
        ByteBuffer.wrap(Files.readAllBytes(sample("zstd.fatbin"))).order(ByteOrder.LITTLE_ENDIAN);
    // The first entry becomes LTO code that claims 4 GiB.
    image.putShort(16, (short) 8).putLong(16 + 56, 1L << 32);

    assertThat(Images.parse(image).codeObjects()).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {0x466243b1, 0x48495046})
  void followsAWrapperToItsImage(int magic) throws IOException {
    byte[] image = Files.readAllBytes(sample("zstd.fatbin"));
    ByteBuffer memory = ByteBuffer.allocate(24 + image.length).order(ByteOrder.LITTLE_ENDIAN);
    memory.putInt(magic).putInt(1).putLong(FakeMemory.START + 24).putLong(0).put(image);

    assertThat(Images.read(new FakeMemory(memory.array()), FakeMemory.START)).isEqualTo(image);
    FakeMemory.assertCopiedExactly(image);
  }
}
