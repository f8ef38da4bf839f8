package dev.offloadprof.internal.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.internal.shared.SourceChecksums;
import dev.offloadprof.testing.CodeObjectFixtures;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What leaves the heap comes back as it was. */
class PuttingAwayTest {
  private static byte[] image;

  @TempDir Path folder;

  @BeforeAll
  static void build(@TempDir Path folder) throws IOException {
    image =
        Files.readAllBytes(
            CodeObjectFixtures.sevenPointer().size(1, 2).build(folder.resolve("plain")));
  }

  @ParameterizedTest
  @CsvSource({"., 0", "., 3000", "missing, 0"})
  void codeComesBackFromTheHeapOrAFileThatHasNoName(String temporary, int heapBytes) {
    CodeStore store = new CodeStore(folder.resolve(temporary).toString(), heapBytes);
    Random random = new Random(1);
    List<byte[]> codes = new ArrayList<>();
    List<Supplier<byte[]>> stored = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      byte[] code = new byte[random.nextInt(2000)];
      random.nextBytes(code);
      codes.add(code);
      stored.add(store.add(code));
      // Reading between two writes moves the file's position.
      assertThat(stored.get(i / 2).get()).isEqualTo(codes.get(i / 2));
    }

    Thread.currentThread().interrupt();
    List<byte[]> read = stored.stream().map(Supplier::get).toList();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(read).containsExactlyElementsOf(codes);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void codeThatWasPutAwayIsStillKnownAndWhole() throws IOException {
    CodeCatalog catalog = new CodeCatalog(SlotPolicy.FOLD);
    ProfiledCode code = catalog.intern(Images.parse(image).codeObjects().get(0)).orElseThrow();

    code.putAway(new CodeStore(folder.toString(), 0));
    System.gc();

    assertThat(catalog.intern(Images.parse(image).codeObjects().get(0))).containsSame(code);
    code.putAway(new CodeStore(folder.toString(), 0));
    System.gc();
    assertThat(code.details().names()).containsExactly("function_0");
    assertThat(code.bytes()).isEqualTo(image).isSameAs(code.bytes());
  }

  @Test
  void totalsKeepTheirFlagsAndThePartThatMeasuredItsWaves() throws IOException {
    ProfiledCode code = ProfiledCode.of(image, SlotPolicy.FOLD).orElseThrow();
    Totals totals = new Totals();
    totals.ofEndedLoads = code.noCounts();
    totals.ofEndedLoads.add(
        new Counts(new long[] {64, 1L << 40}, new byte[0], false)
            .withWaves(new long[] {32, 0}, new long[] {3, 1L << 39}, 32));
    FlagHits.add(totals.flagHits, null, new Counts(new long[0], new byte[] {5}, false));

    Totals measured = Totals.unpack(totals.pack(), code);
    totals.ofEndedLoads.add(new Counts(new long[] {1, 2}, new byte[0], false));
    Counts mixed = Totals.unpack(totals.pack(), code).ofEndedLoads;

    assertThat(measured.flagHits.get(0L)).startsWith(1, 0, 1, 0);
    assertThat(measured.ofEndedLoads.uniform()).containsExactly(32, 0);
    assertThat(measured.ofEndedLoads.waves()).containsExactly(3, 1L << 39);
    assertThat(measured.ofEndedLoads.waveSize()).isEqualTo(32);
    assertThat(mixed.counters()).containsExactly(65, (1L << 40) + 2);
    assertThat(mixed.uniform()).isNull();
    assertThat(mixed.measured().orElseThrow().counters()).containsExactly(64, 1L << 40);
  }

  @Test
  void theSourcesAreHashedOnce() throws IOException {
    Path source = Files.writeString(folder.resolve("f.c"), "int f(void) { return 1; }\n");
    Path object = folder.resolve("f.o");
    Command.of(
            Toolchain.llvm22("clang"), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-nogpulib")
        .with("-fprofile-instr-generate", "-fcoverage-mapping", "-c", source, "-o", object)
        .succeed();
    Path linked = folder.resolve("f.hsaco");
    Command.of(Toolchain.llvm22("ld.lld"), "-shared", "--unresolved-symbols=ignore-all", object)
        .with("-o", linked)
        .succeed();
    ProfiledCode code = ProfiledCode.of(Files.readAllBytes(linked), SlotPolicy.FOLD).orElseThrow();
    List<String> asItRan = SourceChecksums.linesFor(List.of(source.toString()));
    assertThat(code.sourcesAtRunTime()).isEqualTo(asItRan).hasSize(1);

    Files.writeString(source, "edited");

    assertThat(code.sourcesAtRunTime()).isEqualTo(asItRan);
  }
}
