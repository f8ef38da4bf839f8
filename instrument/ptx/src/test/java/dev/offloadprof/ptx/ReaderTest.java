package dev.offloadprof.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.ptx.syntax.Instruction;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReaderTest {
  private static final String HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n";

  private static PtxModule read(String text) throws IOException {
    return PtxModule.read((HEADER + text).getBytes(UTF_8));
  }

  private static String rewrite(String text, RewriteRequest request) throws IOException {
    return new String(PtxRewriter.of((HEADER + text).getBytes(UTF_8)).rewrite(request), UTF_8);
  }

  @Test
  void whatOnlyLooksLikeControlFlowIsNot() throws IOException {
    PtxModule module =
        read(
            """
            #line 3 "a.cu"
            .extern .func (.param .b32 r) elsewhere (.param .b32 a);
            .entry k() .pragma "nounroll"; .maxntid 32, 1, 1
            {.reg.b32 bra;/* } ret; */ .pragma "exit; }";
            L:ld.shared::cta.v2.u32 {bra, %r2}, [a]; @!%p bra .uni L;; // bra M;
            mbarrier.try_wait.parity.shared::cta.b64 %p, [a], 0;\r
            }""");

    assertThat(module.functions()).hasSize(1);
    assertThat(module.functions().get(0).instructions())
        .extracting(Instruction::opcode)
        .containsExactly(
            "ld.shared::cta.v2.u32", "bra.uni", "mbarrier.try_wait.parity.shared::cta.b64");
    assertThat(module.functions().get(0).jumps()).hasSize(1);
  }

  @Test
  void whatIsNotUnderstoodPassesThrough() throws IOException {
    String outside = ".global .texref é; .future 1, {2};\n";
    String inside = "@%p quantum.entangle::far.b7 {%r1, _}, [%rd1, {3}], 0f3F800000;";

    assertThat(
            rewrite(
                outside + ".entry k() {\n" + inside + "\n}\n" + outside, RewriteRequest.PROFILE))
        .contains(outside + ".entry k()", inside)
        .endsWith(outside);
  }

  @Test
  void pathsAreReadInEachCompilersSpelling() throws IOException {
    assertThat(
            read("""
                .file 1 "/a/k.cu", 1700000000, 321
                .file 2 "/build" "sub/k\\303\\251.cu"
                .file 3 "C:\\\\src\\\\k.cu"
                .file 4 "/plain/é.cu"
                """)
                .files())
        .isEqualTo(
            Map.of(1, "/a/k.cu", 2, "/build/sub/ké.cu", 3, "C:\\src\\k.cu", 4, "/plain/é.cu"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | 30 | .maxnreg 32",
        "'' | 57 | .maxnreg 64",
        "'' | 65 | .maxnreg 72",
        "'' | 130 | .maxnreg 168",
        "'' | 200 | .maxnreg 255",
        ".maxnreg 36 | 35 | .maxnreg 36",
        ".maxnreg 128 | 20 | .maxnreg 32",
        "'' | | .maxnreg 64",
        ".maxntid 128 | | "
      })
  void aKernelKeepsToTheRegistersThatLetAsManyWarpsRun(
      String declared, Integer before, String limit) throws IOException {
    RewriteRequest request =
        RewriteRequest.PROFILE.withRegisters(before == null ? Map.of() : Map.of("k", before));

    String rewritten = rewrite(".entry k() " + declared + " { ret; }", request);

    assertThat(
            Pattern.compile("\\.maxnreg \\d+")
                .matcher(rewritten)
                .results()
                .map(found -> found.group()))
        .containsExactlyElementsOf(Optional.ofNullable(limit).stream().toList());
  }

  @ParameterizedTest
  @CsvSource({
    "first, , first near far",
    "first, near, first far",
    ", first, second far spare",
    "spare, , spare"
  })
  void aChosenKernelBringsWhatItCalls(String include, String exclude, String chosen)
      throws IOException {
    String module =
        HEADER
            + ".func far() { ret; } .func near() { call far; } .func spare() { ret; }"
            + " .entry first() { call near; } .entry second() { call far; }";
    KernelSelection selection =
        new KernelSelection(
            Optional.ofNullable(include).map(Pattern::compile),
            Optional.ofNullable(exclude).map(Pattern::compile));

    assertThat(PtxRewriter.of(module.getBytes(UTF_8)).select(selection))
        .containsExactlyInAnyOrder(chosen.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        ".entry k() { bra nowhere; } | branches to nowhere in line 4",
        ".entry k() { bra inner; { inner: ret; } } | branches to inner",
        ".entry k() { L: L: ret; } | only one label L in line 4",
        ".entry k() { add.s32 a, b | expected more text",
        ".entry k() { ret; } .entry k() { ret; } | only one body for k",
        ".global .b8 only_data; | it has no function"
      })
  void whatCannotBeRewrittenIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> rewrite(text, RewriteRequest.PROFILE))
        .isInstanceOf(CodeObjectException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void ptxFor32BitAddressesIsRefused() {
    assertThatThrownBy(
            () -> PtxModule.read(".version 3.0 .target sm_20 .entry k { ret; }".getBytes(UTF_8)))
        .hasMessageContaining("-m64");
  }

  @Test
  void aFunctionOfManyBlocksNeedsNoDeepStack() throws IOException {
    StringBuilder body = new StringBuilder();
    for (int block = 0; block < 20_000; block++) {
      body.append("B%d: @p bra B%d;\n".formatted(block, block / 2));
    }

    assertThat(rewrite(".entry k() {" + body + "}", RewriteRequest.PROFILE)).contains("B9999$opf:");
  }
}
